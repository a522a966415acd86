import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import * as z from 'zod';
import { readUpTo } from '../read-up-to.js';
import { MAX_KEPT_FILE_BYTES, MAX_LOGIN_CHARS, type Report } from './protocol.js';

// An agent has the supervisor's user id and can take its place, so nothing that it sends is taken on trust.

const line = z.string().transform((text) =>
  stripVTControlCharacters(text)
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .trim(),
);
const code = z.int().min(0).max(255);
const commit = z.string().regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/);

const reportSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['resetting', 'emptying', 'filled', 'setting-up', 'set-up', 'killed']) }),
  z.object({ kind: z.literal('started'), port: z.int() }),
  z.object({ kind: z.literal('renewed'), login: z.string().max(MAX_LOGIN_CHARS) }),
  z.object({
    kind: z.literal('ended'),
    ending: z.discriminatedUnion('kind', [
      z.object({ kind: z.literal('exited'), code, outOfMemory: z.boolean() }),
      z.object({ kind: z.literal('stopped') }),
      z.object({ kind: z.literal('setup-failed'), code }),
      z.object({ kind: z.enum(['cannot-start', 'lost']), message: line }),
    ]),
    files: z.record(z.string(), z.string()),
    unsaved: line.optional(),
  }),
]);

export async function readReport(body: Readable): Promise<Report> {
  return reportSchema.parse(await readJson(body, 4 * MAX_KEPT_FILE_BYTES));
}

export async function readCommits(body: Readable): Promise<string[]> {
  return z.array(commit).parse(await readJson(body, 64 * 1024));
}

export const parseCommit = (value: unknown): string => commit.parse(value);
export const parseLine = (value: unknown): string => line.parse(value);
export const outputStreamSchema = z.enum(['stdout', 'stderr', 'setup']);

async function readJson(body: Readable, limit: number): Promise<unknown> {
  const { bytes, cut } = await readUpTo(body, limit);
  if (cut) throw new Error('The supervisor sent too long a message.');
  return JSON.parse(bytes.toString());
}
