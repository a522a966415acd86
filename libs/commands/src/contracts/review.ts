import * as z from 'zod';
import { reportSchema } from '@lemming/engine/review/report-schema.js';
import { changeSchema } from '@lemming/engine/state/attempt-record.js';
import type { Contracts } from '../contract.js';
import { nothing, oneTask } from './fields.js';

export const review = {
  getPrompt: {
    summary: "The prompt that a task's next attempt would be given",
    access: 'read',
    input: oneTask,
    output: () => z.object({ text: z.string() }),
  },
  getDiff: {
    summary: "A task's change as a unified diff, or its saved work if it did not land",
    access: 'read',
    input: oneTask,
    output: () =>
      z.object({ patch: z.string(), cut: z.boolean(), files: changeSchema.shape.files, landed: z.boolean() }),
  },
  revertTask: {
    summary: "Undo a task's landed change",
    access: 'full',
    input: oneTask,
    output: () => z.object({ id: z.string(), commit: z.string().optional() }),
  },
  getReport: {
    summary: 'Recent work task by task, with what needs a person first',
    access: 'read',
    input: nothing,
    output: () => reportSchema,
  },
} as const satisfies Contracts<'review'>;
