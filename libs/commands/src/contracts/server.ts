import * as z from 'zod';
import { refusedHostSchema } from '@lemming/engine/state/refused-hosts.js';
import type { Contracts } from '../contract.js';
import { listOf, nothing } from './fields.js';

const access = () => z.enum(['full', 'read']);
const tokenName = () => z.string().regex(/^\w[\w.-]{0,63}$/, 'must be up to 64 letters, digits or ._-');
const token = () => z.object({ name: z.string(), access: access(), created_at: z.number() });

export const server = {
  getServer: {
    summary: 'What this server is, and what the caller may do',
    access: 'read',
    input: nothing,
    output: () =>
      z.object({
        version: z.string(),
        access: access(),
        sandbox: z.enum(['docker', 'none']),
        delivery: z.enum(['in-process', 'bullmq']),
        runners: z.array(z.string()).describe('The built-in ones.'),
        problem: z.string().optional().describe('Why no task could run now, with the remedy.'),
      }),
  },
  runDoctor: {
    summary: 'Check git, engine, image, runner and credentials in a real sandbox. It may build the image',
    access: 'full',
    input: () =>
      z.strictObject({
        project: z.string().optional(),
        runner: z.string().optional(),
        offline: z
          .boolean()
          .optional()
          .describe('Leave out the one short model call that proves the credential.'),
      }),
    output: () =>
      z.object({
        ok: z.boolean(),
        findings: z.array(
          z.object({
            name: z.string(),
            result: z.enum(['ok', 'warning', 'failed', 'skipped']),
            message: z.string().describe('What was found, with the remedy if one is needed.'),
          }),
        ),
      }),
  },
  listWorkers: {
    summary: 'Who runs attempts, with capacity and health',
    access: 'read',
    input: nothing,
    output: () =>
      listOf(
        z.object({
          name: z.string(),
          state: z.enum(['ready', 'draining', 'unhealthy']),
          capacity: z.int(),
          busy: z.int(),
          seen_at: z.number(),
          problem: z.string().optional(),
        }),
      ),
  },
  listTokens: { summary: 'The named tokens', access: 'full', input: nothing, output: () => listOf(token()) },
  createToken: {
    summary: 'Make a named token. Its secret is shown only now',
    access: 'full',
    input: () => z.strictObject({ name: tokenName(), access: access().default('full') }),
    output: () => token().extend({ token: z.string() }),
  },
  revokeToken: {
    summary: 'Revoke a named token',
    access: 'full',
    input: () => z.strictObject({ name: z.string() }),
    output: nothing,
  },
  listRefusedHosts: {
    summary: 'Hosts that the gateway refused. The operator allows one with `lemming allow HOST`',
    access: 'read',
    input: nothing,
    output: () => listOf(refusedHostSchema),
  },
} as const satisfies Contracts<'server'>;
