import * as z from 'zod';
import type { Contracts } from '../contract.js';
import { oneTask } from './fields.js';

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
    output: () => z.object({ patch: z.string(), cut: z.boolean() }),
  },
  revertTask: {
    summary: "Undo a task's landed change",
    access: 'full',
    input: oneTask,
    output: () => z.object({ id: z.string(), commit: z.string().optional() }),
  },
} as const satisfies Contracts<'review'>;
