import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  chownSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { text as allText } from 'node:stream/consumers';
import { build } from 'esbuild';
import { installed } from '@lemming/base/install.js';
import { projectWith } from '../../../../test/support/roadmaps.js';
import { scratch } from '../../../../test/support/scratch.js';
import { until } from '../../../../test/support/until.js';
import { locateProject } from '../locate.js';
import type { Roadmap } from '../schema.js';
import { addProgress, deleteTasks, setContext } from '../transitions.js';

const ONE_TASK = '# Keep me\ntasks:\n- id: a\n  description: A\n';
const note = (text: string) => (roadmap: Roadmap) => addProgress(roadmap, 'a', text);
const many = (count: number) =>
  ONE_TASK + Array.from({ length: count }, (_, at) => `- id: t${at}\n  description: Task ${at}\n`).join('');

/** Adds `count` notes and prints a line after each. Named `report`, it then prints the roadmap and whether it had to parse. */
const PROGRAM = `
  import { locateProject } from '@lemming/roadmap/locate.js';
  import { addProgress } from '@lemming/roadmap/transitions.js';
  const [home, name, count] = process.argv.slice(2);
  const { store } = locateProject({ cwd: '.', home });
  (async () => {
    for (let at = 0; at < count; at += 1) {
      await store.update((roadmap) => addProgress(roadmap, 'a', name + at));
      if (name !== 'report') console.log(name + at);
    }
    if (name === 'report') console.log(JSON.stringify({ roadmap: await store.read(), parsed: globalThis.heavy === true }));
  })();`;
const program = join(scratch(), 'program.cjs');

beforeAll(() =>
  build({
    stdin: { contents: PROGRAM, resolveDir: installed() },
    outfile: program,
    bundle: true,
    platform: 'node',
    external: ['fs-native-extensions'],
    plugins: [
      {
        name: 'note-heavy-libraries',
        setup: (bundler) =>
          bundler.onLoad({ filter: /node_modules\/(zod|yaml\/dist)\/index\.js$/ }, ({ path }) => ({
            contents: `${readFileSync(path, 'utf8')};globalThis.heavy = true;`,
          })),
      },
    ],
  }),
);

type Place = { folder: string; home: string };

function start({ folder, home }: Place, name: string, count: number) {
  const env = { NODE_PATH: installed('node_modules') };
  return spawn(process.execPath, [program, home, name, String(count)], {
    cwd: folder,
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
}

const readElsewhere = async (place: Place, notes = 0) =>
  JSON.parse(await allText(start(place, 'report', notes).stdout));

describe('writers at once', () => {
  it('loses nothing among 50, and no reader sees less', async () => {
    const project = projectWith(many(20));
    const processes = Array.from({ length: 30 }, (_, at) => allText(start(project, `p${at}-`, 2).stdout));
    const here = Array.from({ length: 20 }, (_, at) => project.store.update(note(`h${at}`)));
    let done = false;
    const all = Promise.all([...processes, ...here]).finally(() => (done = true));
    await until(async () => {
      expect((await project.store.read()).tasks).toHaveLength(21);
      return done;
    }, 110_000);
    await all;
    expect(new Set((await project.reread()).tasks[0]?.progress).size).toBe(80);
    expect(project.text()).toContain('# Keep me');
  });

  it('keeps every confirmed write through kill -9, and leaves no lock held', async () => {
    const project = projectWith(many(500));
    for (let round = 1; round <= 8; round += 1) {
      const writer = start(project, `r${round}-`, 1e6);
      let confirmed = '';
      writer.stdout.on('data', (chunk) => (confirmed += chunk));
      await until(() => confirmed.split('\n').length > round);
      writer.kill('SIGKILL');
      await once(writer, 'close');
      const roadmap = await project.store.update(note(`after ${round}`));
      expect(await project.reread()).toEqual(roadmap);
      expect(roadmap.tasks[0]?.progress).toEqual(expect.arrayContaining(confirmed.trim().split('\n')));
    }
    expect(readdirSync(project.folder).sort()).toEqual(['tasks.yml']);
  });
});

describe('hand edits', () => {
  it('makes its change again on top of one that is saved during a write', async () => {
    const project = projectWith(ONE_TASK);
    await project.store.update((roadmap) => {
      if (roadmap.tasks.length === 1) writeFileSync(project.tasksFile, `${ONE_TASK}# Mine\n- Typed\n`);
      return note('Ours')(roadmap);
    });
    expect(project.text()).toBe(`${ONE_TASK}  progress:\n    - Ours\n# Mine\n- Typed\n`);
  });

  it('waits out the moment in which an editor has emptied the file, but accepts an empty one', async () => {
    const project = projectWith(ONE_TASK);
    const before = await project.store.read();
    writeFileSync(project.tasksFile, '');
    const reading = project.store.read();
    setImmediate(() => writeFileSync(project.tasksFile, ONE_TASK));
    expect(await reading).toBe(before);
    writeFileSync(project.tasksFile, '');
    expect((await project.store.read()).tasks).toEqual([]);
  });

  it('keeps the objects of tasks whose lines are the same', async () => {
    const project = projectWith(many(3));
    const before = await project.store.read();
    writeFileSync(project.tasksFile, many(3).replace('Task 1', 'Other'));
    const { tasks } = await project.store.read();
    expect(tasks.map((task, at) => task === before.tasks[at])).toEqual([true, true, false, true]);
  });

  it('tells a watcher of saves, also in a folder that is made later', async () => {
    const { store, tasksFile } = locateProject({ cwd: scratch(), home: scratch() });
    const stop = new AbortController();
    let calls = 0;
    store.watch(() => (calls += 1), stop.signal);
    await store.update((roadmap) => setContext(roadmap, 'First'));
    const seen = await until(() => calls);
    writeFileSync(`${tasksFile}.swp`, ONE_TASK);
    renameSync(`${tasksFile}.swp`, tasksFile);
    await until(() => calls > seen).finally(() => stop.abort());
    expect((await store.read()).tasks).toHaveLength(1);
  });
});

describe('the cache', () => {
  it('lets a new process read and add notes without YAML or zod after any write, and stays small', async () => {
    const project = projectWith(many(5));
    expect((await readElsewhere(project)).parsed).toBe(true);
    await allText(start(project, 'n', 120).stdout);
    await project.store.update((roadmap) => setContext(deleteTasks(roadmap, ['t2']), 'New'));
    expect(await readElsewhere(project, 1)).toEqual({ roadmap: await project.reread(), parsed: false });
    expect(statSync(join(project.stateDir, 'roadmap.cache')).size).toBeLessThan(50_000);
  });

  it.each([
    ['altered', (text: string) => text.replace('Task 1', 'Task X')],
    ['cut short', (text: string) => text.slice(0, 200)],
  ])('is ignored when %s', async (_name, damage) => {
    const project = projectWith(many(5));
    const roadmap = await project.store.update(note('One'));
    const cache = join(project.stateDir, 'roadmap.cache');
    writeFileSync(cache, damage(readFileSync(cache, 'utf8')));
    expect(await readElsewhere(project)).toEqual({ roadmap, parsed: true });
    expect(await readElsewhere(project)).toEqual({ roadmap, parsed: false });
  });
});

describe('the file itself', () => {
  it('stays a link, and keeps its mode and owner, which the lock gets too', async () => {
    const [cwd, elsewhere] = [scratch(), scratch({ 'plan.yml': ONE_TASK })];
    const target = join(elsewhere, 'plan.yml');
    symlinkSync(target, join(cwd, 'tasks.yml'));
    chmodSync(target, 0o660);
    if (process.getuid?.() === 0) chownSync(target, 1234, 1234);
    const { uid, gid, mode } = statSync(target);
    await locateProject({ cwd, home: scratch() }).store.update((roadmap) => {
      expect(statSync(join(elsewhere, 'plan.lock'))).toMatchObject({ uid, gid });
      return note('Ours')(roadmap);
    });
    expect(lstatSync(join(cwd, 'tasks.yml')).isSymbolicLink()).toBe(true);
    expect(readFileSync(target, 'utf8')).toContain('Ours');
    expect(statSync(target)).toMatchObject({ uid, gid, mode });
  });

  it("leaves a file of the lock's name alone if it holds something", async () => {
    const project = projectWith(ONE_TASK, { 'tasks.lock': 'Mine' });
    await project.store.update(note('Ours'));
    expect(readFileSync(join(project.folder, 'tasks.lock'), 'utf8')).toBe('Mine');
  });

  it('follows no link that stands in the place of its lock or its temporary file', async () => {
    const project = projectWith(ONE_TASK);
    const outside = join(scratch(), 'outside');
    symlinkSync(outside, join(project.folder, 'tasks.lock'));
    await expect(project.store.update(note('Ours'))).rejects.toThrow(/not a plain file/);
    renameSync(join(project.folder, 'tasks.lock'), join(project.folder, 'tasks.tmp'));
    await project.store.update(note('Ours'));
    expect(existsSync(outside)).toBe(false);
  });
});
