import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readText, writeDurably } from '@lemming/base/files.js';
import { scratch, writeFiles } from '../../../../test/support/scratch.js';
import { until } from '../../../../test/support/until.js';
import { PathWatcher } from './path-watcher.js';

it('follows a file through its making, appends, replacement, and the loss of its folders', async () => {
  const root = scratch();
  const file = join(root, 'a', 'b', 'log');
  const done = new AbortController();
  const faults: unknown[] = [];
  let seen: string | undefined;
  new PathWatcher([root], (fault) => faults.push(fault)).watch(
    file,
    () => (seen = readText(file)),
    done.signal,
  );
  const steps: [() => void, string | undefined][] = [
    [() => writeFiles(root, { 'a/b/log': '1' }), '1'],
    [() => appendFileSync(file, '2'), '12'],
    [() => writeDurably(file, '3'), '3'],
    [() => appendFileSync(file, '4'), '34'],
    [() => rmSync(join(root, 'a'), { recursive: true }), undefined],
    [() => writeFiles(root, { 'a/b/log': '5' }), '5'],
    [() => appendFileSync(file, '6'), '56'],
  ];

  for (const [step, expected] of steps) {
    step();
    await until(() => seen === expected);
  }

  done.abort();
  expect(faults).toEqual([]);
});
