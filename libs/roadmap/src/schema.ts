import * as z from 'zod';

export const statusSchema = z.enum([
  'pending',
  'in_progress',
  'completed',
  'failed',
  'cancelled',
  'superseded',
  'blocked',
]);
export const verdictSchema = z.enum(['verified', 'waived', 'unchecked']);
export const effortSchema = z.enum(['low', 'medium', 'high', 'ultra']);

const time = z.number().optional();
const text = z.string().optional();
const texts = z.array(z.string());
const cap = z.number().positive().optional();

/** A task as the program sees it, after the forms that people type have been read. Times are Unix seconds. */
export const taskSchema = z.object({
  id: z.string(),
  description: z.string(),
  status: statusSchema,
  attempts: z.int().nonnegative(),
  progress: texts,
  needs: texts.optional(),
  runner: text,
  model: text,
  check: text,
  /** The review hooks of this task, in place of the project's. */
  hooks: texts.optional(),
  /** No hook runs for it, unless it fails. */
  oneshot: z.boolean().optional(),
  /** From a plan: the kind of work, what success means, and the files that it will likely touch. */
  category: text,
  criteria: texts.optional(),
  files: texts.optional(),
  verdict: verdictSchema.optional(),
  waiver: text,
  warnings: texts.optional(),
  /** Why the task failed or is blocked. */
  reason: text,
  /** What a blocked task asks of a person. */
  question: text,
  /** The commit on the user's branch, where it landed as one. */
  commit: text,
  tokens: z.number().optional(),
  /** US dollars. Absent means unknown. */
  cost: z.number().optional(),
  parent: text,
  parent_tasks_file: text,
  /** The one attempt whose writes are accepted. */
  attempt_id: text,
  requested_status: z.enum(['completed', 'failed']).optional(),
  created_at: time,
  started_at: time,
  last_started_at: time,
  completed_at: time,
  run_time: z.number().optional(),
  superseded_at: time,
  superseded_reason: text,
  /** On a superseded task: those that needed it, so that they also wait for a replacement that is added later. */
  needed_by: texts.optional(),
});

/** Durations are minutes, and 0 means no limit. Costs are US dollars. */
export const configSchema = z.object({
  runner: text,
  model: text,
  effort: effortSchema.optional(),
  /** Attempts in all, not extra ones. */
  retries: z.int().positive().default(3),
  parallel: z.int().positive().default(2),
  /** Absent means all hooks; a list gives their order. */
  hooks: texts.optional(),
  /** A shell command, or `off`. Absent means detected. */
  check: text,
  setup: text,
  checks: z.enum(['gate', 'advisory']).default('gate'),
  protect: texts.default([]),
  /** Runners that take over, in order, on a usage limit or after a failed check. */
  fallback: texts.default([]),
  /** For each agent run, hook and check. */
  time_limit: z.number().nonnegative().default(60),
  idle_limit: z.number().nonnegative().default(10),
  max_task_cost: cap,
  max_task_tokens: cap,
  max_task_time: cap,
  max_run_cost: cap,
  max_run_tokens: cap,
  max_run_time: cap,
  /** Tasks that agents and hooks may add in one run. */
  max_added_tasks: z.int().nonnegative().default(25),
});

export type Status = z.infer<typeof statusSchema>;
export type Verdict = z.infer<typeof verdictSchema>;
export type Effort = z.infer<typeof effortSchema>;
export type Task = Readonly<z.infer<typeof taskSchema>>;
export type Config = Readonly<z.infer<typeof configSchema>>;

/** Never changed in place. A transition keeps the objects that it did not touch, so a store can tell what did change. */
export interface Roadmap {
  readonly context: string;
  readonly tasks: readonly Task[];
  readonly config: Config;
}
