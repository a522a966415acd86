import * as z from 'zod';
import { ANY_ROLE } from '../contract.js';

/** `getRoadmap` without its output, whose schemas would take a quarter of `lemming status`'s own time to build. */
export const getRoadmap = {
  summary: 'The whole roadmap in one read, with the state of its loop',
  access: 'read',
  roles: ANY_ROLE,
  input: () =>
    z.strictObject({
      tasks: z
        .enum(['all', 'open', 'none'])
        .default('all')
        .describe('`open` leaves out completed, cancelled and superseded tasks.'),
      finished: z.int().nonnegative().default(0).describe('With `open`, also this many that finished last.'),
      limit: z.int().positive().optional().describe('At most this many tasks, from the top.'),
    }),
} as const;
