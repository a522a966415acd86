import * as z from 'zod';
import { taskSchema } from '@lemming/roadmap/schema.js';
import { attemptRecordSchema } from '../state/attempt-record.js';
import { runRecordSchema } from '../state/run-record.js';

export const reportTaskSchema = taskSchema
  .pick({
    id: true,
    description: true,
    status: true,
    verdict: true,
    waiver: true,
    warnings: true,
    reason: true,
    question: true,
    commit: true,
    tokens: true,
    cost: true,
  })
  .extend({
    /** It is waived, blocked or failed, or stopped at a cap or a set-up problem. */
    needs_person: z.boolean(),
    seconds: z.number(),
    files_changed: z.int(),
    attempts: z.array(
      attemptRecordSchema.pick({
        id: true,
        number: true,
        runner: true,
        started_at: true,
        ended_at: true,
        outcome: true,
        usage: true,
      }),
    ),
  });

export const reportSchema = z.object({
  run: runRecordSchema.optional(),
  /** Waivers, then all else that needs a person, then the rest in the roadmap's order. */
  tasks: z.array(reportTaskSchema),
  /** Finished tasks that were left out, because they are from earlier days or past the report's length. */
  earlier: z.int(),
  /** Tasks that have not been tried yet. */
  left: z.int(),
  /** Over the tasks that are listed. An absent cost or count of tokens is unknown. */
  totals: z.object({ seconds: z.number(), tokens: z.number().optional(), cost: z.number().optional() }),
});

export type Report = z.infer<typeof reportSchema>;
export type ReportTask = z.infer<typeof reportTaskSchema>;
