import { readdir, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Settings } from '@lemming/base/operator.js';
import { pruneSavedWork } from './saved-work.js';

const DAY_MS = 86_400_000;
const LOG = /(-runner\.log|\.jsonl|\.prompt\.md)$/;

/**
 * Removes a project's logs, transcripts and prompts by age, and then the oldest by size, at most once a day.
 * Attempt records, landed changes and each other task's newest work are never touched.
 */
export async function prune(sharedDir: string, keep: Pick<Settings, 'keep_days' | 'keep_mb'>): Promise<void> {
  const stamp = join(sharedDir, 'pruned');
  const statOf = (path: string) => stat(path).catch(() => undefined);
  if (Date.now() - ((await statOf(stamp))?.mtimeMs ?? 0) < DAY_MS) return;
  await writeFile(stamp, '');
  pruneSavedWork(sharedDir, Date.now() - keep.keep_days * DAY_MS);

  const logs = [];
  for await (const path of logsUnder(sharedDir)) {
    const facts = await statOf(path);
    if (facts) logs.push({ path, size: facts.size, age: Date.now() - facts.mtimeMs });
  }
  let kept = 0;
  for (const { path, size, age } of logs.sort((a, b) => a.age - b.age)) {
    kept += size;
    const overSize = kept > keep.keep_mb * 2 ** 20 && age > DAY_MS / 24;
    if (overSize || age > keep.keep_days * DAY_MS) await rm(path, { force: true });
  }
}

async function* logsUnder(stateDir: string): AsyncGenerator<string> {
  const list = (folder: string, recursive = false) =>
    readdir(folder, { recursive }).then(
      (names) => names.map((name) => join(folder, name)),
      () => [],
    );
  const files = [...(await list(stateDir)), ...(await list(join(stateDir, 'attempts'), true))];
  yield* files.filter((path) => LOG.test(path));
  for (const run of await list(join(stateDir, 'runs'))) yield* logsUnder(run);
}
