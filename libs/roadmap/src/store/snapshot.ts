import { createHash } from 'node:crypto';
import type { Roadmap } from '../schema.js';

/** Where each task's lines are in the file, so that one task can be rewritten without reading the others. */
export interface Layout {
  /** The offset of the first task. */
  readonly start: number;
  /** The bytes of each task, with the comments above it. */
  readonly sizes: readonly number[];
  /** The column of the list's dashes. */
  readonly indent: number;
  /** Ids that are made from a description and are not in the file. */
  readonly unnamed: readonly string[];
  /** Whether a task's meaning can depend on lines outside its own, as with an alias. */
  readonly entangled: boolean;
}

/** The file's bytes and what they mean. */
export interface Snapshot {
  readonly bytes: Buffer;
  readonly hash: string;
  readonly roadmap: Roadmap;
  /** Absent where the tasks are not a block list under a top-level key. */
  readonly layout?: Layout;
}

/** Names this way of reading: a revision, and a hash of the fields and defaults. Change it when bytes come to read differently. */
export const READER = '1-a6de727e';

export const MAX_FILE_BYTES = 32 * 2 ** 20;
export const MAX_TASKS = 50_000;

/** Tells contents apart. Nothing is trusted for its hash, so the quickest one serves. */
export function hashOf(content: Buffer | string): string {
  return createHash('sha1').update(content).digest('hex');
}

/** The id of a task that has none in the file. `twin` counts earlier tasks with the same description. */
export function derivedId(description: string, twin: number): string {
  const hash = hashOf(`${twin}:${description}`);
  return `${/[a-f]/.exec(hash)?.[0] ?? 'a'}${hash.slice(-7)}`;
}

/** How many items two lists share at the start, and then at the end. */
export function sharedEnds(
  before: number,
  after: number,
  same: (before: number, after: number) => boolean,
): { head: number; tail: number } {
  const most = Math.min(before, after);
  let head = 0;
  while (head < most && same(head, head)) head += 1;
  let tail = 0;
  while (head + tail < most && same(before - 1 - tail, after - 1 - tail)) tail += 1;
  return { head, tail };
}
