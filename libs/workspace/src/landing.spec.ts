import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { git, scratch, scratchRepo, writeFiles } from '../../../test/support/scratch.js';
import { bench } from '../../../test/support/workspace.js';
import { deleteBranch, headOf, pushBranch } from './branches.js';
import { hashObject, writeObject } from './git/commit.js';

const read = (folder: string, path: string) => fs.readFileSync(join(folder, path), 'utf8');
const has = (folder: string, path: string) => fs.existsSync(join(folder, path));
const status = (folder: string) => git(folder, 'status', '--porcelain');
const naming = { key: 'key', message: 'The task' };
const LINES = 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n';

function commit(folder: string, files: Record<string, string>) {
  writeFiles(folder, files);
  git(folder, 'add', '-f', '--', ...Object.keys(files));
  git(folder, 'commit', '-qm', 'By hand');
}

describe('a clean checkout', () => {
  it('gets one commit a task, under our name where git has no identity', async () => {
    const folder = scratchRepo();
    git(folder, 'config', 'user.name', '');
    const { workspace, task } = await bench(folder);

    await task({ 'a.txt': 'a' });
    const { landing } = await task({ 'deep/b.txt': 'b' });

    expect(workspace.target).toEqual({ mode: 'commits', branch: 'main' });
    expect(landing).toEqual({ kind: 'landed', commit: git(folder, 'rev-parse', 'HEAD') });
    expect(git(folder, 'log', '--format=%an %s')).toBe('Lemming Task 2\nLemming Task 1\nTest Start');
    expect(fs.readdirSync(folder).sort()).toEqual(['.git', 'README.md', 'a.txt', 'deep']);
    expect(status(folder)).toBe('');
    expect(git(folder, 'fsck', '--strict')).toBe('');
  });

  it("commits under the user's identity", async () => {
    const folder = scratchRepo();
    git(folder, 'config', 'user.name', 'Zoë');
    git(folder, 'config', 'user.email', 'zoe@example.com');

    await (await bench(folder)).task({ 'a.txt': 'a' });

    expect(git(folder, 'log', '-1', '--format=%an %ce')).toBe('Zoë zoe@example.com');
  });

  it('lands nothing for an empty change, and a key only once', async () => {
    const folder = scratchRepo();
    const { workspace, task, attempt } = await bench(folder);

    expect((await task({})).landing).toEqual({ kind: 'landed' });
    const change = await attempt({ 'a.txt': 'a' });
    expect(await workspace.landed('key')).toBeUndefined();
    const first = await workspace.land(change, naming);

    expect(await workspace.land(change, naming)).toEqual(first);
    expect(await workspace.landed('key')).toEqual(first);
    expect(git(folder, 'rev-list', '--count', 'HEAD')).toBe('2');
  });

  it("lands around the user's edits, staged or not", async () => {
    const folder = scratchRepo({ 'a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c' });
    const { workspace, attempt } = await bench(folder);
    const change = await attempt({ 'a.txt': 'agent' });
    writeFiles(folder, { 'b.txt': 'staged', 'c.txt': 'edited', 'new.txt': 'new' });
    git(folder, 'add', 'b.txt');

    expect((await workspace.land(change, naming)).kind).toBe('landed');
    expect(status(folder)).toBe('M  b.txt\n M c.txt\n?? new.txt');
    expect(git(folder, 'show', '--name-only', '--format=')).toBe('a.txt');
  });

  it.each<[string, string, (folder: string) => unknown]>([
    ['an edit', 'a.txt', (folder) => writeFiles(folder, { 'a.txt': 'mine' })],
    ['a deletion', 'a.txt', (folder) => fs.rmSync(join(folder, 'a.txt'))],
    ['an untracked file', 'new/b.txt', (folder) => writeFiles(folder, { 'new/b.txt': 'mine' })],
    ["a file in a new folder's place", 'new/b.txt', (folder) => writeFiles(folder, { new: 'mine' })],
    ['a link to another folder', 'new/b.txt', (folder) => fs.symlinkSync(scratch(), join(folder, 'new'))],
    [
      'an ignored file',
      'new/b.txt',
      (folder) => writeFiles(folder, { '.git/info/exclude': 'new', 'new/b.txt': 'mine' }),
    ],
    [
      "a file in a new folder's place that is only staged",
      'new/b.txt',
      (folder) => {
        writeFiles(folder, { new: 'mine' });
        git(folder, 'add', 'new');
        fs.rmSync(join(folder, 'new'));
      },
    ],
    [
      'an edit that is only staged',
      'a.txt',
      (folder) => {
        writeFiles(folder, { 'a.txt': 'mine' });
        git(folder, 'add', 'a.txt');
        writeFiles(folder, { 'a.txt': 'a' });
      },
    ],
  ])('holds a change that clashes with %s, and touches nothing', async (_, path, edit) => {
    const folder = scratchRepo({ 'a.txt': 'a' });
    const { workspace, attempt, task } = await bench(folder);
    await task({ 'earlier.txt': 'agent' });
    const change = await attempt({ 'a.txt': 'agent', 'new/b.txt': 'agent', 'other.txt': 'agent' });
    edit(folder);
    const before = [status(folder), git(folder, 'diff', 'HEAD')];

    expect(await workspace.land(change, naming)).toEqual({
      kind: 'held',
      reason: expect.stringContaining(path),
    });
    expect([status(folder), git(folder, 'diff', 'HEAD')]).toEqual(before);

    git(folder, 'reset', '--hard');
    git(folder, 'clean', '-fdx');
    expect((await workspace.land(change, naming)).kind).toBe('landed');
  });

  it.each([
    ['another branch', 'left the branch main', ['switch', '-c', 'elsewhere'], ['switch', 'main']],
    ['an open merge', 'merge is open', ['merge', '--no-ff', '--no-commit', 'side'], ['merge', '--abort']],
  ])('holds during %s, and lands afterwards', async (_, reason, leave, comeBack) => {
    const folder = scratchRepo();
    git(folder, 'switch', '-c', 'side');
    commit(folder, { 'side.txt': 'side' });
    git(folder, 'switch', 'main');
    const { workspace, attempt } = await bench(folder);
    const change = await attempt({ 'a.txt': 'a' });

    git(folder, ...leave);
    expect(await workspace.hold()).toContain(reason);
    expect((await workspace.land(change, naming)).kind).toBe('held');
    expect(has(folder, 'a.txt')).toBe(false);

    git(folder, ...comeBack);
    expect((await workspace.land(change, naming)).kind).toBe('landed');
  });

  it("leaves somebody else's index lock alone", async () => {
    const folder = scratchRepo();
    const { task } = await bench(folder);
    writeFiles(folder, { '.git/index.lock': '' });

    expect((await task({ 'a.txt': 'a' })).landing).toMatchObject({
      reason: expect.stringContaining('index.lock'),
    });
    expect(has(folder, '.git/index.lock')).toBe(true);
  });

  it('converts line endings as the user has set git to', async () => {
    const folder = scratchRepo({ '.gitattributes': '*.txt text eol=crlf\n', 'a.txt': 'one\r\n' });

    await (await bench(folder)).task((box) => fs.appendFileSync(join(box, 'a.txt'), 'two\n'));

    expect(read(folder, 'a.txt')).toBe('one\r\ntwo\r\n');
    expect(status(folder)).toBe('');
  });

  it('stays clean beside the roadmap, .lemming, .env files and dependencies', async () => {
    const folder = scratchRepo({ 'tasks.yml': 'tasks: []', '.lemming/hooks/a.md': 'hook' });
    writeFiles(folder, {
      'tasks.yml': 'edited',
      'tasks.lock': '',
      'tasks.tmp': '',
      '.tasks.yml.swp': '',
      '.lemming/hooks/a.md': 'edited',
      '.lemming/server.json': '{}',
      '.env': 'KEY=1',
      'api/.env.local': 'KEY=1',
      'node_modules/a/index.js': '',
      'env/pyvenv.cfg': '',
      'env/lib/a.py': '',
    });
    const { workspace, task, box } = await bench(folder);

    await task({ 'a.txt': 'a' });

    expect(workspace.target.mode).toBe('commits');
    expect(fs.readdirSync(box).sort()).toEqual(['.git', '.lemming', 'a.txt']);
    expect(git(box, 'status', '--porcelain')).toBe('?? a.txt');
    expect(git(folder, 'show', '--name-only', '--format=')).toBe('a.txt');
    expect(read(folder, 'tasks.yml')).toBe('edited');
  });
});

describe.each([
  ['commits', (files: Record<string, string>) => scratchRepo(files)],
  ['files', (files: Record<string, string>) => scratch(files)],
])('landing as %s', (mode, project) => {
  it('keeps binary files, modes, links, renames, deletions and odd names', async () => {
    const folder = project({
      'old.txt': 'moved',
      'gone/a': 'a',
      'run.sh': 'sh',
      swap: 'file',
      'dir/a': 'a',
      'ln/a': 'a',
    });
    fs.chmodSync(join(folder, 'run.sh'), 0o600);
    const binary = Buffer.from([0, 255, 13, 10, 0]);
    const odd = ['-rf', 'a b\tc"d\\e', 'line\nbreak', 'ünï/コード', ':(glob)*'];
    const notUtf8 = (root: string) => Buffer.concat([Buffer.from(`${root}/`), Buffer.from([0x66, 0xe9])]);
    const { workspace, task } = await bench(folder);

    const { landing } = await task((box) => {
      for (const path of ['gone', 'swap', 'dir', 'ln']) fs.rmSync(join(box, path), { recursive: true });
      fs.renameSync(join(box, 'old.txt'), join(box, 'new.txt'));
      fs.chmodSync(join(box, 'run.sh'), 0o755);
      fs.symlinkSync('swap', join(box, 'ln'));
      writeFiles(box, {
        'a.bin': binary,
        'swap/a': 'folder',
        dir: 'file',
        ...Object.fromEntries(odd.map((name) => [name, name])),
      });
      if (process.platform === 'linux') fs.writeFileSync(notUtf8(box), 'latin');
    });

    expect([workspace.target.mode, landing.kind]).toEqual([mode, 'landed']);
    expect(fs.readFileSync(join(folder, 'a.bin'))).toEqual(binary);
    expect(fs.statSync(join(folder, 'run.sh')).mode & 0o777).toBe(0o700);
    expect(fs.readlinkSync(join(folder, 'ln'))).toBe('swap');
    expect(['new.txt', 'swap/a', 'dir', ...odd].map((name) => read(folder, name))).toEqual([
      'moved',
      'folder',
      'file',
      ...odd,
    ]);
    expect([has(folder, 'old.txt'), has(folder, 'gone')]).toEqual([false, false]);
    expect(fs.existsSync(notUtf8(folder))).toBe(process.platform === 'linux');
  });

  it('merges two changes from one base, and marks a third that clashes', async () => {
    const folder = project({ 'a.txt': LINES });
    const { workspace, attempt } = await bench(folder);
    const first = await attempt({ 'a.txt': LINES.replace('one', 'ONE') });
    const second = await attempt({ 'a.txt': LINES.replace('seven', 'SEVEN') });
    const third = await attempt({ 'a.txt': LINES.replace('one', 'uno'), 'b.txt': 'b' });

    const landings = await Promise.all(
      [first, second].map((change) => workspace.land(change, { ...naming, key: change.commit })),
    );
    expect(landings.map(({ kind }) => kind)).toEqual(['landed', 'moved']);
    await workspace.land(await workspace.rebase(second, await workspace.snapshot()), naming);
    const clash = await workspace.rebase(third, await workspace.snapshot());

    expect(read(folder, 'a.txt')).toBe(LINES.replace('one', 'ONE').replace('seven', 'SEVEN'));
    expect(clash.conflicts).toEqual(['a.txt']);
    expect(await workspace.conflicted(clash.commit, ['no\nsuch', 'a.txt', 'b.txt'])).toEqual(['a.txt']);
  });

  it('shows and reverts a change, unless later work is in the way', async () => {
    const folder = project({ 'a.txt': 'a\n' });
    const { workspace, task } = await bench(folder);
    const first = (await task({ 'a.txt': 'first\n' })).change;
    const second = (await task({ 'b.txt': 'b\n' })).change;
    await task({ 'a.txt': 'third\n' });

    expect(await workspace.diff(first, 1000)).toEqual({
      patch: expect.stringContaining('-a\n+first\n'),
      cut: false,
    });
    expect(await workspace.diff(first, 30)).toEqual({ patch: 'diff --git a/a.txt b/a.txt\n', cut: true });
    await expect(workspace.revert(first, naming)).rejects.toThrow('Later work on a.txt');
    await workspace.revert(second, naming);
    await workspace.revert(second, naming);
    await expect(workspace.revert(second, { ...naming, key: 'again' })).rejects.toThrow('is not here');

    expect([read(folder, 'a.txt'), has(folder, 'b.txt')]).toEqual(['third\n', false]);
  });

  (process.getuid?.() === 0 ? it : it.skip)(
    "leaves everything to the folder's owner when run as root",
    async () => {
      const folder = project({ 'a.txt': 'a' });
      execFileSync('chown', ['-R', '1234:1234', folder]);

      await (await bench(folder)).task({ 'a.txt': 'edited', 'new/b.txt': 'b' });
      if (mode === 'commits') await (await bench(folder, { branch: 'runs/x' })).task({ 'c.txt': 'c' });

      expect(read(folder, 'new/b.txt')).toBe('b');
      expect(execFileSync('find', [folder, '!', '-uid', '1234'], { encoding: 'utf8' })).toBe('');
    },
  );
});

describe('uncommitted changes', () => {
  it('are the starting point, and the index and history stay as they are', async () => {
    const folder = scratchRepo({ 'a.txt': 'a', '.gitignore': '*.log\n', 'tasks.yml': 'tasks: []' });
    commit(folder, { 'kept.log': 'tracked', '.env': 'TRACKED=1' });
    writeFiles(folder, {
      'a.txt': 'staged',
      'b.txt': 'new',
      'x.log': '',
      '.env.local': '',
      '.env.example': '',
    });
    writeFiles(folder, { 'node_modules/a.js': '', '.git/info/exclude': 'private\n', private: '' });
    git(folder, 'add', 'a.txt');
    const [index, head] = [fs.readFileSync(join(folder, '.git/index')), git(folder, 'rev-parse', 'HEAD')];
    const { workspace, task, box } = await bench(folder);

    const { landing } = await task((at) => fs.appendFileSync(join(at, 'a.txt'), ' and more'));

    expect([workspace.target, landing]).toEqual([{ mode: 'files', branch: 'main' }, { kind: 'landed' }]);
    expect(fs.readdirSync(box).sort().join(' ')).toBe(
      '.env .env.example .git .gitignore a.txt b.txt kept.log',
    );
    expect(read(folder, 'a.txt')).toBe('staged and more');
    expect([fs.readFileSync(join(folder, '.git/index')), git(folder, 'rev-parse', 'HEAD')]).toEqual([
      index,
      head,
    ]);
  });

  it('give the same snapshot until they change, and drop a file once it is ignored', async () => {
    const folder = scratch({ 'a.txt': 'a', 'secret.txt': 's' });
    const { workspace, sharedDir } = await bench(folder);
    const first = await workspace.snapshot();
    writeFiles(folder, { 'tasks.yml': 'edited', 'a.txt': 'a' });

    expect(await (await bench(folder, { sharedDir })).workspace.snapshot()).toBe(first);
    writeFiles(folder, { '.gitignore': 'secret.txt' });
    expect([...(await workspace.listFiles(await workspace.snapshot())).keys()]).toEqual([
      '.gitignore',
      'a.txt',
    ]);
  });

  it('make a clashing edit during the task a conflict', async () => {
    const folder = scratch({ 'a.txt': 'a' });
    const { workspace, attempt } = await bench(folder);
    const change = await attempt({ 'a.txt': 'agent' });
    writeFiles(folder, { 'a.txt': 'b' });

    expect(await workspace.land(change, naming)).toEqual({ kind: 'moved' });
    expect((await workspace.rebase(change, await workspace.snapshot())).conflicts).toEqual(['a.txt']);
    expect(read(folder, 'a.txt')).toBe('b');
  });
});

describe('other kinds of folder', () => {
  it('an empty one gets files and no repository', async () => {
    const folder = scratch();
    await (await bench(folder)).task({ 'a.txt': 'a' });
    expect(fs.readdirSync(folder)).toEqual(['a.txt']);
  });

  it('an unborn branch gets its first commit', async () => {
    const folder = scratch();
    git(folder, 'init', '-b', 'trunk');
    const { task } = await bench(folder);

    await task({ 'a.txt': 'a' });
    await task({ 'b.txt': 'b' });

    expect([git(folder, 'log', '--format=%s', 'trunk'), status(folder)]).toEqual(['Task 2\nTask 1', '']);
  });

  it('a detached HEAD gets files, and is told why', async () => {
    const folder = scratchRepo();
    git(folder, 'switch', '--detach');
    const { workspace, task } = await bench(folder);

    await task({ 'a.txt': 'a' });

    expect([workspace.notice, status(folder)]).toEqual([expect.stringContaining('detached'), '?? a.txt']);
  });

  it('a subfolder with a space sees the whole repository', async () => {
    const root = scratchRepo({ 'my app/a.txt': 'a', 'my app/tasks.yml': '', 'lib/b.txt': 'b' });
    const { workspace, attempt } = await bench(join(root, 'my app'));

    const change = await attempt(
      { 'my app/a.txt': 'x', 'my app/keep.txt': 'x', 'lib/keep.txt': 'x' },
      { protect: ['keep.txt'] },
    );
    await workspace.land(change, naming);

    expect([workspace.subfolder, change.dropped]).toEqual(['my app', ['my app/keep.txt']]);
    expect(await workspace.readFiles(change.commit, ['a.txt', 'none', '../../x'])).toEqual(
      new Map([['a.txt', 'x']]),
    );
    expect(git(root, 'show', '--name-only', '--format=')).toBe('lib/keep.txt\nmy app/a.txt');
  });

  it('a folder that the repository around it ignores is no part of it', async () => {
    const root = scratchRepo({ '.gitignore': '/projects\n' });
    writeFiles(root, { 'projects/one/a.txt': 'a' });
    const { workspace } = await bench(join(root, 'projects/one'));

    expect([workspace.target, workspace.subfolder]).toEqual([{ mode: 'files' }, '']);
    expect([...(await workspace.listFiles(await workspace.snapshot())).keys()]).toEqual(['a.txt']);
  });

  it('a linked worktree gets commits on its own branch, and one that lost its repository is refused', async () => {
    const [main, linked] = [scratchRepo(), scratch()];
    git(main, 'worktree', 'add', '-b', 'side', linked);

    await (await bench(linked)).task({ 'a.txt': 'a' });

    expect([git(main, 'log', '--format=%s', 'main..side'), status(linked), status(main)]).toEqual([
      'Task 1',
      '',
      '',
    ]);
    fs.rmSync(join(main, '.git'), { recursive: true });
    await expect(bench(linked)).rejects.toThrow('needs its main repository');
  });

  it('a long history is cut short in the checkout, and a shallow clone works', async () => {
    const origin = scratchRepo();
    const history = Array.from(
      { length: 40 },
      (_, at) =>
        `commit refs/heads/main\ncommitter T <t@example.com> ${at} +0000\ndata 0\n${at ? '' : 'from main^0\n'}`,
    );
    execFileSync('git', ['fast-import', '--quiet'], { cwd: origin, input: history.join('\n') });
    const clone = scratch();
    git(clone, 'clone', '--depth', '2', `file://${origin}`, '.');
    const [long, shallow] = [await bench(origin), await bench(clone)];

    await long.task({ 'a.txt': 'a' });
    await shallow.task({ 'a.txt': 'a' });

    expect([long.box, shallow.box, clone].map((at) => git(at, 'rev-list', '--count', 'HEAD'))).toEqual([
      '30',
      '2',
      '3',
    ]);
    expect(git(long.box, 'fsck', '--no-dangling')).toBe('');
  });

  it('a store that has grown untidy is packed, and keeps what landed behind a cut history', async () => {
    const [origin, folder] = [scratchRepo(), scratch()];
    commit(origin, { 'a.txt': 'a' });
    git(folder, 'clone', '--depth', '1', `file://${origin}`, '.');
    const { workspace, task, sharedDir } = await bench(folder);
    const store = join(sharedDir, 'repository.git');
    const blobs = Array.from({ length: 15_000 }, (_, n) => Buffer.from(`${n}`));
    for (const blob of blobs) if (hashObject('blob', blob).startsWith('17')) writeObject(store, 'blob', blob);

    const { change } = await task({ 'b.txt': 'b' });
    await workspace.close();

    expect(git(store, 'count-objects')).toMatch(/^0 objects/);
    const next = await bench(folder, { sharedDir });
    await next.task({ 'c.txt': 'c' });
    await next.workspace.revert(change, naming);
    expect([has(folder, 'b.txt'), has(folder, 'c.txt'), git(store, 'fsck', '--no-dangling')]).toEqual([
      false,
      true,
      '',
    ]);
  });

  it('a submodule is worked on as plain files, and one that is not checked out is left alone', async () => {
    const folder = scratchRepo();
    git(
      folder,
      '-c',
      'protocol.file.allow=always',
      'submodule',
      'add',
      scratchRepo({ 'lib.txt': 'lib' }),
      'lib',
    );
    git(folder, 'commit', '-m', 'Add lib');
    const { workspace, task } = await bench(folder);

    await task((box) => fs.appendFileSync(join(box, 'lib/lib.txt'), ' edited'));

    expect([workspace.notice, read(folder, 'lib/lib.txt')]).toEqual([
      expect.stringContaining('lib is a submodule'),
      'lib edited',
    ]);
    await expect(bench(folder, { branch: 'x' })).rejects.toThrow('without --branch');

    git(folder, 'submodule', 'deinit', '-f', 'lib');
    await (await bench(folder)).task({ 'a.txt': 'a', 'lib/b.txt': 'b' });
    expect(git(folder, 'show', '--name-only', '--format=')).toBe('a.txt');
  });

  it('files behind a filter, as with LFS, are copied as the user sees them', async () => {
    const folder = scratchRepo({ '.gitattributes': '*.big filter=lfs\n' });
    git(folder, 'config', 'filter.lfs.clean', 'echo pointer');
    git(folder, 'config', 'filter.lfs.process', '');
    expect((await bench(folder)).workspace.target.mode).toBe('commits');
    git(folder, 'config', '--unset', 'filter.lfs.process');
    commit(folder, { 'a.big': 'content' });
    const { workspace, task } = await bench(folder);

    await task((box) => fs.appendFileSync(join(box, 'a.big'), ' edited'));

    expect([workspace.notice, read(folder, 'a.big')]).toEqual([
      expect.stringContaining('LFS'),
      'content edited',
    ]);
  });
});

describe('a branch of its own', () => {
  it("starts from HEAD and leaves the user's files alone", async () => {
    const folder = scratchRepo();
    writeFiles(folder, { 'draft.txt': 'mine' });
    const { workspace, task, box } = await bench(folder, { branch: 'runs/one' });

    await task({ 'a.txt': 'a' });

    expect(workspace.target).toEqual({ mode: 'branch', branch: 'runs/one', leavesOutChanges: true });
    expect([has(box, 'draft.txt'), status(folder)]).toEqual([false, '?? draft.txt']);
    expect(git(folder, 'log', '--format=%s', 'main..runs/one')).toBe('Task 1');
    git(folder, 'switch', 'runs/one');
    expect((await task({ 'b.txt': 'b' })).landing.kind).toBe('held');
  });

  it.each([
    ['a..b', 'cannot be the name'],
    ['-x', 'cannot be the name'],
    ['main/x', 'Choose another name'],
  ])('refuses the name %s', async (branch, message) => {
    await expect(bench(scratchRepo(), { branch })).rejects.toThrow(message);
  });

  it('needs a repository', async () => {
    await expect(bench(scratch(), { branch: 'x' })).rejects.toThrow('git init');
  });

  it.each([
    ['by a fast-forward', false, ['Task 2', 'Task 1', 'Start']],
    ['with a merge commit where the target has moved', true, ['Merge', 'By hand', 'Start']],
  ])('is merged %s', async (_, moved, subjects) => {
    const folder = scratchRepo();
    const origin = await headOf(folder);
    const run = await bench(folder, { branch: 'run' });
    await run.task({ 'a.txt': 'a' });
    await run.task({ 'b.txt': 'b' });
    if (moved) commit(folder, { 'c.txt': 'c' });
    const { workspace } = await bench(folder, { sharedDir: run.sharedDir });
    const whole = { base: origin?.commit ?? '', commit: await run.workspace.snapshot() };
    const checked = await workspace.rebase(whole, await workspace.snapshot());

    const landing = await workspace.landBranch('run', checked, 'Merge');

    expect(await workspace.landBranch('run', checked, 'Merge')).toEqual(landing);
    expect(git(folder, 'log', '--first-parent', '--format=%s').split('\n')).toEqual(subjects);
    expect([git(folder, 'log', 'main..run'), read(folder, 'b.txt'), status(folder)]).toEqual(['', 'b', '']);
  });

  it('is pushed and deleted', async () => {
    const [folder, remote] = [scratchRepo(), scratchRepo()];
    git(folder, 'branch', 'run');
    await expect(pushBranch(folder, 'run')).rejects.toThrow('no remote');
    git(folder, 'remote', 'add', 'origin', remote);

    await pushBranch(folder, 'run');
    await deleteBranch(folder, 'run');

    expect([git(remote, 'branch', '--list', 'run'), git(folder, 'branch', '--list', 'run')]).toEqual([
      'run',
      '',
    ]);
    await expect(deleteBranch(folder, 'main')).rejects.toThrow('checked out');
  });
});
