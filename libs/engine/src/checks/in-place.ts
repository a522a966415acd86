import { existsSync } from 'node:fs';
import * as z from 'zod';
import { readJson, writeJson } from '@lemming/base/files.js';
import type { Config } from '@lemming/roadmap/schema.js';
import { detectCommands } from './detect.js';
import { fingerprint } from './fingerprint.js';
import { partIn } from './original/parts.js';
import { reachOf } from './original/reach.js';
import { kindOf } from './original/test-files.js';
import { listFiles, readFile } from './source.js';

// With `--in-place` there is no earlier tree whose tests could be run, but it can be told whether they changed.

const marksSchema = z.object({
  version: z.literal(1),
  check: z.string(),
  files: z.record(z.string(), z.string()),
});

/** Notes in `file` how the check and the tests stand, unless an earlier attempt has done so. */
export async function markTests(
  folder: string,
  config: Pick<Config, 'check' | 'setup'>,
  file: string,
): Promise<void> {
  if (existsSync(file)) return;
  const { check } = await detectCommands({ folder }, config);
  if (check) writeJson(file, { version: 1, check, files: Object.fromEntries(await marksOf(folder, check)) });
}

/** The parts of the check that differ from those in `file`. New tests do not count. */
export async function changedTests(folder: string, file: string): Promise<string[]> {
  const before = readJson(file, marksSchema);
  if (!before) return [];
  const now = await marksOf(folder, before.check);
  const changed = Object.keys(before.files).filter((path) => now.get(path) !== before.files[path]);
  const added = [...now.keys()].filter(
    (path) => !Object.hasOwn(before.files, path) && kindOf(path) !== 'test' && !path.endsWith('.rs'),
  );
  return [...changed, ...added];
}

async function marksOf(folder: string, check: string): Promise<Map<string, string>> {
  const reach = await reachOf({ folder }, check);
  const marks = new Map<string, string>();
  for (const path of (await listFiles({ folder })).keys()) {
    const whole = kindOf(path) !== undefined || reach.files.has(path);
    const putBack = whole ? (text: string) => text : partIn(path, reach.words);
    const part = putBack?.((await readFile({ folder }, path)) ?? '', '');
    if (whole || part !== putBack?.('', '')) marks.set(path, fingerprint(part));
  }
  return marks;
}
