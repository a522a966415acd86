import * as z from 'zod';
import { statusSchema, verdictSchema } from '@lemming/roadmap/schema.js';
import { agentEventSchema } from '@lemming/runners/events.js';
import { accountSchema } from './account.js';
import { targetSchema } from './run-record.js';

export const requestSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('complete'), waiver: z.string().optional() }),
  z.object({ kind: z.literal('fail'), reason: z.string().optional() }),
  z.object({ kind: z.literal('reject'), reason: z.string() }),
  z.object({ kind: z.literal('ask'), question: z.string() }),
]);

export const checkRecordSchema = z.object({
  command: z.string(),
  /** `current` ran on the change, `original` with the old tests put back, `baseline` before the change. */
  on: z.enum(['current', 'original', 'baseline']),
  result: z.enum(['passed', 'failed', 'could-not-run', 'no-tests']),
  /** The part of the output that shows the result. */
  output: z.string(),
  seconds: z.number(),
  reused: z.boolean(),
});

export const confidenceSchema = z.object({
  root_cause: z.number().min(1).max(10),
  solution: z.number().min(1).max(10),
  evidence: z
    .array(
      z.object({
        kind: z.string().max(40),
        note: z.string().min(1).max(1000),
        file: z.string().max(500).optional(),
        line: z.int().positive().optional(),
      }),
    )
    .max(30),
  falsifiers: z.array(z.string().max(1000)).max(20),
  gaps: z.array(z.string().max(1000)).max(20),
  criteria: z
    .array(z.object({ criterion: z.string().max(1000), met: z.boolean() }))
    .max(30)
    .default([]),
});

export const changeSchema = z.object({
  base: z.string(),
  commit: z.string(),
  files: z.array(z.object({ path: z.string(), kind: z.enum(['added', 'modified', 'deleted']) })).readonly(),
});

export const outcomeSchema = z.enum([
  'landed',
  /** The agent called `fail`. */
  'gave-up',
  'no-result',
  'provider-trouble',
  'check-failed',
  'timed-out',
  'stalled',
  /** The rest spend no attempt. */
  'blocked',
  'conflict',
  'over-budget',
  'cancelled',
  'limited',
  /** The run was stopped. */
  'interrupted',
  /** The sandbox, its worker or the loop died. */
  'crashed',
  'setup-problem',
]);

/** All that is known of one attempt. It is written before each step, so a restart goes on from the last one. */
export const attemptRecordSchema = z.object({
  version: z.literal(1),
  id: z.string(),
  task: z.string(),
  run: z.string(),
  /** Its place among the attempts that count. */
  number: z.int(),
  runner: z.string(),
  model: z.string().optional(),
  credential: z.enum(['api-key', 'subscription', 'host-login', 'none']),
  worker: z.string().optional(),
  started_at: z.number(),
  /** When this record was last written. */
  saved_at: z.number().optional(),
  ended_at: z.number().optional(),
  step: z.enum(['agent', 'check', 'review', 'land', 'replan', 'done']),
  outcome: outcomeSchema.optional(),
  reason: z.string().optional(),
  /** The status that the outcome gives the task. */
  status: statusSchema.optional(),
  ...accountSchema.shape,
  /** The agent's closing message. */
  message: z.string().optional(),
  request: requestSchema.optional(),
  /** The commit that the work builds on, and the newest saved state of the work. */
  base: z.string().optional(),
  work: z.string().optional(),
  /** Jobs that may have left newer work than `work` in a checkout. */
  open_jobs: z.array(z.string()).default([]),
  /** The agent is done and asked for completion, so an attempt that takes over need not call it again. */
  offered: z.boolean().optional(),
  /** It exists to resolve the conflict of the attempt before. */
  integrates: z.boolean().optional(),
  /** The agent changed a file or wrote a note. */
  moved: z.boolean().optional(),
  /** Notes that wait for the roadmap file to be mended. */
  held_notes: z.array(z.string()).default([]),
  /** Where it lands. Absent for `--in-place`. */
  target: targetSchema.optional(),
  /** The commit on the user's branch. */
  landed_as: z.string().optional(),
  /** Paths that the attempt was handed with conflict markers, or that clashed when it tried to land. */
  conflicts: z.array(z.string()).readonly().default([]),
  change: changeSchema.optional(),
  checks: z.array(checkRecordSchema).default([]),
  verdict: verdictSchema.optional(),
  /** The check fails on what was accepted. */
  red: z.boolean().optional(),
  hooks_done: z.array(z.string()).default([]),
  confidence: confidenceSchema.optional(),
  warnings: z.array(z.string()).default([]),
  reverted_at: z.number().optional(),
});

/** One line of an attempt's transcript. */
export const transcriptEntrySchema = z.object({
  at: z.number(),
  event: z.union([
    agentEventSchema,
    /** The start of an agent run, hook or check; what follows belongs to it. */
    z.object({ type: z.literal('step'), title: z.string() }),
    /** Said by the program itself. */
    z.object({ type: z.literal('notice'), text: z.string() }),
  ]),
});

export type AttemptRequest = z.infer<typeof requestSchema>;
export type CheckRecord = z.infer<typeof checkRecordSchema>;
export type Confidence = z.infer<typeof confidenceSchema>;
export type Outcome = z.infer<typeof outcomeSchema>;
export type AttemptRecord = z.infer<typeof attemptRecordSchema>;
export type TranscriptEntry = z.infer<typeof transcriptEntrySchema>;
