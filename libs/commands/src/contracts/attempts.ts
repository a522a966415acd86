import * as z from 'zod';
import { attemptRecordSchema, transcriptEntrySchema } from '@lemming/engine/state/attempt-record.js';
import { ANY_ROLE, type Contracts } from '../contract.js';
import { listOf, oneTask } from './fields.js';

const oneAttempt = () => oneTask().extend({ attempt: z.string().min(1) });

/** With neither `cursor` nor `before`, the window is the file's tail. */
const window = () => ({
  cursor: z.int().nonnegative().optional().describe('Read on from this byte: 0, or the `end` of a window.'),
  before: z.int().nonnegative().optional().describe('Read back from this byte: the `start` of a window.'),
  limit: z.int().min(16).max(4_194_304).default(131_072).describe('About this many bytes.'),
});

const span = () =>
  z.object({ start: z.int(), end: z.int(), size: z.int().describe("The file's bytes now.") });

export const attempts = {
  listAttempts: {
    summary: "A task's attempts, oldest first, with checks, usage and confidence",
    access: 'read',
    roles: ANY_ROLE,
    input: oneTask,
    output: () => listOf(attemptRecordSchema),
  },
  getAttemptPrompt: {
    summary: 'The prompt that an attempt was given',
    access: 'read',
    input: oneAttempt,
    output: () => z.object({ text: z.string() }),
  },
  getTranscript: {
    summary: "A window of an attempt's messages, tool calls and results. The tail, unless told otherwise",
    access: 'read',
    input: () => oneAttempt().extend(window()),
    output: () => span().extend({ entries: z.array(transcriptEntrySchema) }),
  },
  getLog: {
    summary: "A window of a task's raw output. The tail, unless told otherwise",
    access: 'read',
    roles: ANY_ROLE,
    input: () => oneTask().extend(window()),
    output: () => span().extend({ id: z.string(), path: z.string(), text: z.string() }),
  },
} as const satisfies Contracts<'attempts'>;
