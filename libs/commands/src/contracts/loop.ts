import * as z from 'zod';
import { runOptionsSchema, runViewSchema } from '@lemming/engine/state/run-record.js';
import type { Contracts } from '../contract.js';
import { nothing } from './fields.js';

export const agentEnv = () =>
  z
    .record(z.string().regex(/^[A-Za-z_]\w*$/), z.string())
    .optional()
    .describe('Variables for the agents. They are not stored, so a resumed run needs them again.');

export const loop = {
  getLoop: {
    summary: 'Whether the loop runs, its newest run, and any waits for a usage limit',
    access: 'read',
    input: nothing,
    output: () => runViewSchema,
  },
  startLoop: {
    summary: 'Start working through the roadmap',
    access: 'full',
    input: () => z.strictObject({ ...runOptionsSchema.omit({ in_place: true }).shape, env: agentEnv() }),
    output: () => runViewSchema,
  },
  stopLoop: {
    summary: 'Stop the loop. Its work is saved, and the next run goes on from there',
    access: 'full',
    input: () => z.strictObject({ after_current_task: z.boolean().default(false) }),
    output: () => z.object({ was_running: z.boolean() }),
  },
  tryNow: {
    summary: 'End all waits for a usage limit, so that waiting tasks try at once',
    access: 'full',
    input: nothing,
    output: nothing,
  },
} as const satisfies Contracts<'loop'>;
