import * as z from 'zod';
import { statusSchema, taskSchema } from '@lemming/roadmap/schema.js';

export const listedTask = () =>
  taskSchema.extend({
    index: z.int().describe('Its place in the roadmap, from 0.'),
    wave: z.int().optional().describe('Unfinished tasks of one wave can run at the same time.'),
  });

/** A task that was made or changed, with what came of `start`. */
export const startedTask = () =>
  taskSchema.extend({
    not_started: z.string().optional().describe('Why the loop could not start. The change was still made.'),
  });

export const statusCounts = () => z.record(statusSchema, z.int());

export const spend = () =>
  z.object({
    tokens: z.number(),
    cost: z.number().optional().describe('US dollars, of the tasks whose cost is known. Absent if none is.'),
  });
