import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { git, scratch, scratchRepo, writeFiles } from '../../../test/support/scratch.js';
import { seeded } from '../../../test/support/seeded.js';
import { bench, fill } from '../../../test/support/workspace.js';

const filesIn = (folder: string) =>
  Object.fromEntries(
    fs
      .readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((path) => !/^\.git(\/|$)/.test(path) && fs.statSync(join(folder, path)).isFile())
      .map((path) => [path, fs.readFileSync(join(folder, path), 'utf8')]),
  );

describe('a checkout', () => {
  it('keeps dependencies over a fill and nothing else, and tells which it has', async () => {
    const files = { '.gitignore': 'dist\ntarget\n', 'a.txt': 'a' };
    const { workspace, checkout, box } = await bench(scratchRepo(files));
    const commit = await workspace.snapshot();
    const kept = { 'web/node_modules/a.js': '', 'env/pyvenv.cfg': '', 'target/a.o': '' };
    await fill(workspace, checkout, commit);

    writeFiles(box, { ...kept, '__pycache__/a.pyc': '' });
    expect(await checkout.hasLeftovers()).toBe(false);
    writeFiles(box, { 'dist/a.js': '' });
    expect(await checkout.hasLeftovers()).toBe(true);
    writeFiles(box, { 'a.txt': 'edited', 'vendor/a.go': '' });
    await fill(workspace, checkout, commit);

    expect(filesIn(box)).toEqual({ ...files, ...kept });
  });

  it.each<[string, (box: string) => unknown]>([
    [
      'commits on a branch of its own',
      (box) => [git(box, 'switch', '-c', 'mine'), git(box, 'commit', '-am', 'Mine')],
    ],
    ['hides its edit from its own git', (box) => git(box, 'update-index', '--assume-unchanged', 'a.txt')],
    [
      'leaves locks behind',
      (box) => writeFiles(box, { '.git/index.lock': '', '.git/lemming/index.save.lock': '' }),
    ],
    [
      'cleans up',
      (box) => [git(box, 'gc', '--prune=now'), git(box, 'worktree', 'prune'), git(box, 'worktree', 'repair')],
    ],
    ['deletes .git', (box) => fs.rmSync(join(box, '.git'), { recursive: true })],
  ])('is saved and used again after an agent %s', async (_, act) => {
    const folder = scratchRepo({ 'a.txt': 'a', 'b.txt': 'b', 'tasks.yml': 'tasks: []' });
    const { task } = await bench(folder);

    await task((box) => [writeFiles(box, { 'a.txt': 'edited' }), act(box)]);
    await task({ 'c.txt': 'c' });

    expect(filesIn(folder)).toEqual({
      'a.txt': 'edited',
      'b.txt': 'b',
      'c.txt': 'c',
      'tasks.yml': 'tasks: []',
    });
    expect([git(folder, 'log', '--format=%s'), git(folder, 'status', '--porcelain')]).toEqual([
      'Task 2\nTask 1\nStart',
      '',
    ]);
  });

  it('sends only when the files have changed, also back to how they were', async () => {
    const { workspace, checkout, box } = await bench(scratchRepo({ 'a.txt': 'a' }));
    await fill(workspace, checkout, await workspace.snapshot());
    const sent: (string | undefined)[] = [];

    for (const text of ['a', 'b', 'b', 'a']) {
      writeFiles(box, { 'a.txt': text });
      await checkout.save(async (commit, bundle) => {
        await workspace.receive('job', commit, bundle);
        sent.push((await workspace.readFiles(commit, ['a.txt'])).get('a.txt'));
      });
    }

    expect(sent).toEqual(['b', 'a']);
  });
});

it.each([
  ['commits', scratchRepo],
  ['files', scratch],
])('random edits land as %s just as they were made, and revert to the start', async (mode, project) => {
  const random = seeded(mode.length);
  const pick = () => ['a', 'a.b', 'b'][Math.floor(random() * 3)] ?? '';
  const start = { 'a/b': 'start', b: 'start' };
  const folder = project(start);
  const { workspace, task, box } = await bench(folder);
  const changes = [];

  for (let round = 0; round < 8; round++) {
    const { change } = await task(() => {
      for (let edit = 0; edit < 4; edit++) {
        const steps = Array.from({ length: 1 + Math.floor(random() * 3) }, pick);
        const inTheWay = steps
          .map((_, at) => join(box, ...steps.slice(0, at + 1)))
          .find((path) => !fs.statSync(path, { throwIfNoEntry: false })?.isDirectory());
        fs.rmSync(inTheWay ?? join(box, ...steps), { recursive: true, force: true });
        if (random() < 0.8) writeFiles(box, { [steps.join('/')]: `${round} ${edit}` });
      }
    });
    if (change.files.length > 0) changes.unshift(change);
    expect(filesIn(folder)).toEqual(filesIn(box));
  }
  for (const change of changes)
    await workspace.revert(change, { key: `undo-${change.commit}`, message: 'Undo' });

  expect(filesIn(folder)).toEqual(start);
  if (mode === 'commits') expect(git(folder, 'status', '--porcelain')).toBe('');
});
