import * as z from 'zod';
import { sideRunSchema } from '@lemming/engine/state/run-record.js';
import type { Contracts } from '../contract.js';
import { pageOf, paging, someText, startFlag } from './fields.js';
import { spend, statusCounts } from './task-fields.js';
import { agentEnv } from './loop.js';

const oneRun = () =>
  z.strictObject({ id: z.string().min(1).describe('A run id, or a prefix that only one run has.') });

const listedRun = () =>
  sideRunSchema.extend({ running: z.boolean(), counts: statusCounts(), spend: spend() });

export const runs = {
  listRuns: {
    summary: 'The `auto`, `exec` and `chat` runs, newest first',
    access: 'read',
    input: () => z.strictObject({ kind: sideRunSchema.shape.kind.optional(), ...paging() }),
    output: () => pageOf(listedRun()),
  },
  createRun: {
    summary: 'Start a run from one prompt: `auto` plans it as tasks, `exec` does it as one',
    access: 'full',
    input: () =>
      z.strictObject({
        prompt: someText(),
        kind: z.enum(['auto', 'exec']).default('auto'),
        ...sideRunSchema.shape.options.omit({ in_place: true }).shape,
        env: agentEnv(),
      }),
    output: listedRun,
  },
  getRun: {
    summary: 'One run. Its plan is the roadmap that `?run=` selects',
    access: 'read',
    input: oneRun,
    output: listedRun,
  },
  resumeRun: {
    summary: 'Go on with a run from where it stopped',
    access: 'full',
    input: () => oneRun().extend({ env: agentEnv() }),
    output: listedRun,
  },
  answerRun: {
    summary: "Answer a run's questions about intent",
    access: 'full',
    input: () => oneRun().extend({ text: someText(), start: startFlag() }),
    output: listedRun,
  },
  cleanupRun: {
    summary: "Throw away a run's state and saved work",
    access: 'full',
    input: () => oneRun().extend({ branches: z.boolean().default(false).describe('Delete its branch too.') }),
    output: () => z.object({ id: z.string() }),
  },
} as const satisfies Contracts<'runs'>;
