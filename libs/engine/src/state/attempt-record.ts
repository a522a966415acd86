import * as z from 'zod';
import { verdictSchema } from '@lemming/roadmap/schema.js';
import { agentEventSchema, usageSchema } from '@lemming/runners/events.js';

export const requestSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('complete'), waiver: z.string().optional() }),
  z.object({ kind: z.literal('fail'), reason: z.string().optional() }),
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
  'blocked',
  'no-result',
  'check-failed',
  'conflict',
  'timed-out',
  'stalled',
  'over-budget',
  'cancelled',
  /** These three spend no attempt. */
  'limited',
  'interrupted',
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
  ended_at: z.number().optional(),
  step: z.enum(['agent', 'check', 'review', 'land', 'replan', 'done']),
  outcome: outcomeSchema.optional(),
  reason: z.string().optional(),
  /** Absent where the runner reported none. */
  usage: usageSchema.optional(),
  /** The agent's closing message. */
  message: z.string().optional(),
  request: requestSchema.optional(),
  /** The commit that the work builds on, and the newest saved state of the work. */
  base: z.string().optional(),
  work: z.string().optional(),
  /** A job that may have left newer work than `work` in its checkout. */
  open_job: z.string().optional(),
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
