import * as z from 'zod';
import { effortSchema } from '@lemming/roadmap/schema.js';
import { accountSchema } from './account.js';

/** What one run was asked to do. Whatever is absent comes from the roadmap's config. It holds no secret. */
export const runOptionsSchema = z.object({
  runner: z.string().optional(),
  model: z.string().optional(),
  effort: effortSchema.optional(),
  retries: z.int().positive().optional(),
  retry_delay: z.number().nonnegative().optional(),
  parallel: z.int().positive().optional(),
  keep_going: z.boolean().optional(),
  yolo: z.boolean().optional(),
  defaults: z.boolean().optional(),
  args: z.array(z.string()).optional(),
  branch: z.string().optional(),
  uncommitted: z.boolean().optional(),
  /** Grants power, so only the operator's own command line may set it. */
  in_place: z.boolean().optional(),
  max_calls: z.int().positive().optional(),
});

export const targetSchema = z.discriminatedUnion('mode', [
  z.object({ mode: z.literal('commits'), branch: z.string() }),
  z.object({ mode: z.literal('files'), branch: z.string().optional() }),
  z.object({ mode: z.literal('branch'), branch: z.string(), leavesOutChanges: z.boolean() }),
]);

export const waitSchema = z.object({
  credential: z.string(),
  runner: z.string(),
  until: z.number(),
  reason: z.string(),
  /** Limits in a row with no stated reset; each doubles the wait. */
  strikes: z.int(),
});

export const runEndSchema = z.enum([
  /** Every task that the run could reach ended well. */
  'finished',
  'failed',
  'blocked',
  /** By a person or a signal. */
  'stopped',
  'over-budget',
  'setup-problem',
]);

/** A roadmap's newest run. */
export const runRecordSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  started_at: z.number(),
  /** Absent while it runs, and after a crash. */
  end: runEndSchema.optional(),
  ended_at: z.number().optional(),
  /** Why it ended early, with the remedy. */
  reason: z.string().optional(),
  /** Why it is paused. It goes on by itself once that is mended. */
  paused: z.string().optional(),
  options: runOptionsSchema,
  sandbox: z.enum(['docker', 'none']),
  /** Absent for `--in-place`. */
  target: targetSchema.optional(),
  /** Attempts that are not done. */
  active: z.array(z.object({ task: z.string(), attempt: z.string(), step: z.string(), since: z.number() })),
  /** Tasks that failed in this run, and so hold back what waits for them. */
  failed: z.array(z.string()),
  ...accountSchema.shape,
  /** Time that a loop was running, which is what the time cap counts. */
  seconds: z.number(),
  calls: z.int(),
  added_tasks: z.int(),
  /** What had been spent when the run was resumed after reaching a cap. The caps count from there. */
  allowance_from: z
    .object({ cost: z.number(), tokens: z.number(), seconds: z.number(), calls: z.number() })
    .optional(),
});

export const runViewSchema = z.object({
  running: z.boolean(),
  stopping: z.boolean(),
  last: runRecordSchema.optional(),
  waits: z.array(waitSchema),
});

/** An `exec`, `chat` or `auto` run, which has a roadmap of its own. */
export const sideRunSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  kind: z.enum(['exec', 'chat', 'auto']),
  prompt: z.string(),
  created_at: z.number(),
  phase: z.enum(['plan', 'clarify', 'planned', 'implement', 'validate', 'review', 'merge', 'done']),
  /** Why it stopped short of `done`. */
  reason: z.string().optional(),
  categories: z.array(z.string()).default([]),
  questions: z.array(z.string()).default([]),
  answers: z.string().optional(),
  branch: z.string().optional(),
  /** The branch and commit that an `auto` run started from. */
  origin: z.object({ branch: z.string(), commit: z.string() }).optional(),
  reviews: z.int().default(0),
  /** The project's check fails on the result. */
  red: z.boolean().optional(),
  result: z.enum(['merged', 'branch', 'pull-request', 'no-change']).optional(),
  pull_request: z.string().optional(),
  warnings: z.array(z.string()).default([]),
  options: runOptionsSchema.extend({
    plan_only: z.boolean().optional(),
    clarify: z.boolean().optional(),
    finish: z.enum(['merge', 'branch', 'pull-request']).optional(),
    /** Hooks to run, by name, or `all`. Without it none run. */
    hooks: z.array(z.string()).optional(),
    check: z.string().optional(),
    time_limit: z.number().nonnegative().optional(),
  }),
});

export type RunOptions = z.infer<typeof runOptionsSchema>;
export type RunEnd = z.infer<typeof runEndSchema>;
export type RunRecord = z.infer<typeof runRecordSchema>;
export type RunView = z.infer<typeof runViewSchema>;
export type Wait = z.infer<typeof waitSchema>;
export type SideRun = z.infer<typeof sideRunSchema>;
