import * as fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { describeWith } from '../support/needs.js';
import { git, scratch, scratchRepo, writeFiles } from '../support/scratch.js';
import { scriptedProject } from '../support/scripted-run.js';
import { until } from '../support/until.js';

const WRITES = 'echo "$ID" > "$ID.txt"; lemming complete $ID';
/** Edits, and then waits for the test before it reports. */
const pausing = (edit: string) => `${edit}; touch "$W/edited"; await go; lemming complete $ID`;
const status = (folder: string) => git(folder, 'status', '--porcelain', '--', '.', ':!tasks.*');
const subjects = (folder: string, range: string) => git(folder, 'log', '--format=%s', range);

describe('a clean checkout', () => {
  it('gets a commit a task with every kind of change, run after run, with no git identity', async () => {
    const project = scriptedProject({
      files: { 'old.txt': 'moved', 'gone.txt': '', 'run.sh': '' },
      agent: `if [ $ID = a ]; then mv old.txt new.txt; rm gone.txt; chmod +x run.sh; ln -s new.txt link; printf '\\0\\377\\r\\n' > a.bin; fi
        ${WRITES}`,
    });

    const first = await project.work();
    await project.ok('add', 'Another');
    const second = await project.work();

    for (const { stderr } of [first, second]) expect(stderr).toContain('one commit on main');
    expect([project.subjects(), status(project.folder)]).toEqual([['Task a', 'Another'], '']);
    expect(git(project.folder, 'show', '--summary', '--format=%an', 'HEAD~').split(/\n+ /)).toEqual([
      'Lemming',
      'create mode 100644 a.bin',
      'create mode 100644 a.txt',
      'delete mode 100644 gone.txt',
      'create mode 120000 link',
      'rename old.txt => new.txt (100%)',
      'mode change 100644 => 100755 run.sh',
    ]);
    expect([...fs.readFileSync(join(project.folder, 'a.bin'))]).toEqual([0, 255, 13, 10]);
  });

  it('shows an agent no roadmap, ignored file, .env or dependency, and takes none back', async () => {
    const project = scriptedProject({
      files: { '.gitignore': '*.log\n' },
      agent: `ls -A > "$W/seen"; mkdir -p node_modules .lemming
        for file in tasks.yml .env a.log node_modules/host.js .lemming/a.md; do echo agent > $file; done; ${WRITES}`,
    });
    const own = { '.env': 'KEY=1', 'a.log': 'mine', 'node_modules/host.js': 'mine' };
    writeFiles(project.folder, own);

    expect((await project.work()).code).toBe(0);

    expect(project.seen('seen')).toBe('.git\n.gitignore\n');
    expect(git(project.folder, 'show', '--name-only', '--format=')).toBe('a.txt');
    expect(Object.keys(own).map(project.read)).toEqual(Object.values(own));
    expect((await project.task('a')).warnings?.join()).toContain('tasks.yml');
  });

  it('holds the result while HEAD is on another branch, and checks it again with what was committed meanwhile', async () => {
    const checks = join(scratch(), 'checks');
    const project = scriptedProject({
      agent: pausing('echo a > a.txt'),
      config: { check: `echo *.txt >> ${checks}` },
    });
    const run = project.startWork();
    await project.awaitSign('edited');
    writeFiles(project.folder, { 'mine.txt': 'mine' });
    git(project.folder, 'add', 'mine.txt');
    git(project.folder, 'commit', '-m', 'By hand');
    git(project.folder, 'switch', '-c', 'elsewhere');

    project.sign('go');
    await until(() => run.output.stderr.includes('HEAD has left the branch main'));
    expect(project.has('a.txt')).toBe(false);
    git(project.folder, 'switch', 'main');

    expect((await run.ended).code).toBe(0);
    expect([project.subjects(), subjects(project.folder, 'main..elsewhere')]).toEqual([
      ['By hand', 'Task a'],
      '',
    ]);
    expect(fs.readFileSync(checks, 'utf8').trim().split('\n').at(-1)).toBe('a.txt mine.txt');
  });

  it("holds the result while the user's edit is in its way", async () => {
    const project = scriptedProject({
      files: { 'a.txt': 'a', 'b.txt': 'b' },
      agent: pausing('echo agent > a.txt'),
    });
    const run = project.startWork();
    await project.awaitSign('edited');
    writeFiles(project.folder, { 'a.txt': 'mine', 'b.txt': 'mine' });

    project.sign('go');
    await until(() => run.output.stderr.includes('Your own version of a.txt'));
    expect(project.read('a.txt')).toBe('mine');
    git(project.folder, 'restore', 'a.txt');

    expect((await run.ended).code).toBe(0);
    expect([project.read('a.txt'), status(project.folder)]).toEqual(['agent\n', 'M b.txt']);
  });
});

describe('uncommitted changes', () => {
  it("are where a task starts, and a clash with the user's edit goes back to the agent", async () => {
    const project = scriptedProject({
      files: { 'a.txt': 'committed\n' },
      agent: `cp a.txt "$W/start$CALL"
        if [ $CALL = 1 ]; then ${pausing('echo agent > a.txt')}; else echo both > a.txt; lemming complete $ID; fi`,
    });
    writeFiles(project.folder, { 'a.txt': 'staged\n' });
    git(project.folder, 'add', 'a.txt');
    const run = project.startWork();
    await project.awaitSign('edited');
    writeFiles(project.folder, { 'a.txt': 'mine\n' });

    project.sign('go');

    expect(await run.ended).toMatchObject({ code: 0, stderr: expect.stringContaining('uncommitted') });
    expect([project.seen('start1'), project.seen('start2')]).toEqual([
      'staged\n',
      expect.stringMatching(/<{7}.*\nmine\n={7}\nagent\n/),
    ]);
    expect([project.read('a.txt'), git(project.folder, 'show', ':a.txt'), project.subjects()]).toEqual([
      'both\n',
      'staged',
      [],
    ]);
  });

  it('are left out of --branch, which says so', async () => {
    const project = scriptedProject({
      tasks: { a: 'Task a', b: 'Task b' },
      agent: `LC_ALL=C ls > "$W/seen"; ${WRITES}`,
    });
    writeFiles(project.folder, { 'draft.txt': 'mine' });

    const run = await project.work('--branch', 'night');

    expect(run).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('uncommitted changes are not part'),
    });
    expect([project.seen('seen'), subjects(project.folder, 'main..night'), status(project.folder)]).toEqual([
      'README.md\na.txt\n',
      'Task b\nTask a',
      '?? draft.txt',
    ]);
    await project.ok('revert', 'a');
    expect(subjects(project.folder, 'main..night')).toBe('Revert "Task a"\nTask b\nTask a');
    git(project.folder, 'switch', 'night');
    await project.ok('revert', 'b');
    expect(['b.txt', 'draft.txt'].map(project.has)).toEqual([false, true]);
  });
});

describe('other folders', () => {
  it('an empty one gets files and no repository, with diff and revert all the same', async () => {
    const project = scriptedProject({ folder: scratch(), tasks: { a: 'First', b: 'Second' }, agent: WRITES });

    expect((await project.work()).code).toBe(0);
    expect(await project.ok('diff', 'a')).toMatch(/^\+\+\+ b\/a\.txt\n.*\n\+a$/m);
    await project.ok('revert', 'a');

    expect(['a.txt', 'b.txt', '.git'].map(project.has)).toEqual([false, true, false]);
    expect(await project.run('revert', 'a')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no landed change'),
    });
  });

  it("a subfolder of a linked worktree is worked in, and lands on the worktree's branch", async () => {
    const [main, linked] = [scratchRepo({ 'my app/a.txt': 'a', 'lib.txt': 'lib' }), scratch()];
    git(main, 'worktree', 'add', '-b', 'side', linked);
    const project = scriptedProject({
      folder: join(linked, 'my app'),
      agent: 'git worktree prune; git worktree repair; cp ../lib.txt a.txt; lemming complete $ID',
      config: { check: 'grep lib a.txt' },
    });

    expect((await project.work()).code).toBe(0);

    expect([
      project.read('a.txt'),
      subjects(main, 'main..side'),
      status(project.folder),
      status(main),
    ]).toEqual(['lib', 'Task a', '', '']);
  });

  it('--in-place sees what is not copied, keeps the edits of a failure, and commits nothing', async () => {
    const project = scriptedProject({ agent: 'cp .env seen.txt; lemming fail $ID "No luck"' });
    writeFiles(project.folder, { '.env': 'KEY=1' });

    expect(await project.work('--in-place')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('in place'),
    });

    expect([project.read('seen.txt'), project.subjects()]).toEqual(['KEY=1', []]);
    expect((await project.run('revert', 'a')).code).toBe(1);
  });
});

describeWith(['lfs'], 'a repository with LFS', () => {
  it('gives the agent the real content, and says why it commits nothing', async () => {
    const folder = scratchRepo();
    git(folder, 'lfs', 'install', '--local');
    git(folder, 'lfs', 'track', '*.big');
    writeFiles(folder, { 'a.big': 'content\n' });
    git(folder, 'add', '--all');
    git(folder, 'commit', '-m', 'Add a large file');
    const project = scriptedProject({ folder, agent: 'echo more >> a.big; lemming complete $ID' });

    expect(await project.work('--branch', 'x')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('without --branch'),
    });
    expect(await project.work()).toMatchObject({ code: 0, stderr: expect.stringContaining('LFS') });

    expect([project.read('a.big'), status(folder)]).toEqual(['content\nmore\n', 'M a.big']);
  });
});

it('failed tasks leave their work reachable, and no checkout each', async () => {
  const ids = ['a', 'b', 'c', 'd'];
  const project = scriptedProject({
    tasks: Object.fromEntries(ids.map((id) => [id, 'Fails'])),
    agent: 'pwd >> "$W/places"; touch $ID.txt; lemming fail $ID "No luck"',
  });

  await project.work('--keep-going');

  expect(new Set(project.seen('places')?.trim().split('\n')).size).toBeLessThanOrEqual(2);
  for (const id of ids)
    expect((await project.ok('diff', id)).match(/^diff .*/gm)).toEqual([
      `diff --git a/${id}.txt b/${id}.txt`,
    ]);
});

it('a change that holds a secret does not land, and its diff hides it', async () => {
  const secret = 'made-up-key-12345';
  const project = scriptedProject({
    tasks: { a: 'Leaks', b: { needs: [] } },
    agent: `[ $ID = a ] && echo "$SHOP_TOKEN" > key.txt; ${WRITES}`,
    config: { retries: 1 },
    env: { SHOP_TOKEN: secret },
  });

  expect((await project.work('--env', 'SHOP_TOKEN')).code).toBe(1);

  expect([await project.statuses(), project.has('key.txt')]).toEqual([
    { a: 'failed', b: 'completed' },
    false,
  ]);
  const [diff, roadmap] = [await project.ok('diff', 'a'), project.read('tasks.yml')];
  expect([diff, roadmap]).toEqual([
    expect.stringContaining('key.txt'),
    expect.stringContaining('secret, in key.txt'),
  ]);
  expect(diff + roadmap).not.toContain(secret);
});
