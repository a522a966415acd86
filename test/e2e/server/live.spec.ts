import { appendFileSync, mkdirSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { taskFiles } from '@lemming/engine/state/task-files.js';
import { locateProject } from '@lemming/roadmap/locate.js';
import { scratch } from '../../support/scratch.js';
import { type Server, startServer } from '../../support/server.js';
import { until } from '../../support/until.js';
import { view } from '../../support/viewer.js';
import { addTask, PROJECT, scriptedProject, statusAtEnd } from './agent.js';

const MB = 2 ** 20;
const folder = scratch({ 'tasks.yml': 'tasks: []\n' });
const ROADMAP = { topic: 'roadmap', id: 'r', project: '-' } as const;
let server: Server;

beforeAll(async () => {
  server = await startServer({ folder });
});

async function taskWithFiles() {
  const task = await addTask(server, 'With output');
  const files = taskFiles(locateProject({ cwd: folder, home: server.home }), task);
  return { files, asked: { topic: 'log', id: 'l', project: '-', task } as const };
}

async function residentBytes(of: Server): Promise<number> {
  return Number(/^process_resident_memory_bytes (.*)/m.exec((await of.api('GET', '/api/metrics')).body)?.[1]);
}

describe('a roadmap', () => {
  it('comes whole once, and then as changes, also those made by hand', async () => {
    const [first, second] = [await addTask(server, 'First'), await addTask(server, 'Second')];
    const viewer = await view(server);
    viewer.subscribe(ROADMAP);
    await until(() => viewer.of('run').length > 0);

    const file = join(folder, 'tasks.yml');
    writeFileSync(file, readFileSync(file, 'utf8').replace('First', 'By hand'));
    await until(() => viewer.roadmap()?.tasks[0]?.description === 'By hand');
    await server.api('DELETE', `${PROJECT}/tasks/${second}`);
    await until(() => viewer.roadmap()?.tasks.length === 1);

    expect(
      viewer.of('roadmap').map(({ change }) => [change.reset, change.tasks.map(({ id }) => id)]),
    ).toEqual([
      [true, [first, second]],
      [false, [first]],
      [false, []],
    ]);
  });

  it('resumes from a cursor with only what was missed', async () => {
    const before = await view(server);
    before.subscribe(ROADMAP);
    const { cursor } = await until(() => before.of('roadmap')[0]);
    before.socket.terminate();
    const missed = await addTask(server, 'Missed');

    const after = await view(server);
    after.subscribe({ ...ROADMAP, cursor });

    expect((await until(() => after.of('roadmap')[0])).change).toMatchObject({
      reset: false,
      tasks: [{ id: missed }],
    });
    expect(after.roadmap(before.roadmap())?.tasks.map(({ description }) => description)).toEqual([
      'By hand',
      'Missed',
    ]);
  });

  it('says when its file is broken, and goes on when it is mended', async () => {
    const file = join(folder, 'tasks.yml');
    const whole = readFileSync(file);
    const viewer = await view(server);
    viewer.subscribe(ROADMAP);
    await until(() => viewer.roadmap());

    writeFileSync(file, 'tasks: [');
    expect((await until(() => viewer.of('refused')[0])).code).toBe('broken-roadmap');
    writeFileSync(file, whole);

    expect((await until(() => viewer.of('roadmap')[1])).change).toEqual({ reset: false, tasks: [] });
  });
});

it('tells of changes to the list of projects', async () => {
  const viewer = await view(server);
  viewer.subscribe({ topic: 'projects', id: 'p' });
  const changes = () => viewer.of('changed').length;
  await until(changes);

  await server.api('POST', '/api/projects', { name: 'new' });
  await until(() => changes() > 1);
  await sleep(200);
  const seen = changes();
  await server.api('POST', '/api/projects/new/tasks', { description: 'There' });

  expect(await until(() => changes() > seen)).toBe(true);
});

it('refuses a bad subscription, and keeps the socket', async () => {
  const viewer = await view(server);

  viewer.socket.send('not JSON');
  viewer.socket.send(JSON.stringify({ event: 'subscribe', data: { id: 'a', topic: 'weather' } }));
  viewer.subscribe({ ...ROADMAP, id: 'b', project: '../..' });
  viewer.subscribe({ topic: 'log', id: 'c', project: '-', task: '../token' });
  viewer.subscribe(ROADMAP);
  await until(() => viewer.roadmap());

  expect(
    viewer
      .of('refused')
      .map(({ id, code }) => `${id} ${code}`)
      .sort(),
  ).toEqual(['a invalid', 'b not-found', 'c not-found', 'undefined invalid']);
});

describe('a log', () => {
  it('resumes over a restart with no gap or repeat, also inside a character', async () => {
    const { files, asked } = await taskWithFiles();
    const bytes = Buffer.from('one 🐹 two');
    const before = await view(server);
    before.subscribe(asked);
    before.subscribe(ROADMAP);
    await until(() => before.roadmap());
    appendFileSync(files.log, bytes.subarray(0, 6));
    await until(() => before.log());

    const deaf = await view(server);
    deaf.socket.pause();
    expect(await server.stop()).toBe(0);
    deaf.socket.terminate();
    expect(await before.closed).toBe(1001);
    appendFileSync(files.log, bytes.subarray(6));
    server = await startServer({ folder, home: server.home });
    const after = await view(server);
    after.subscribe({ ...asked, cursor: before.of('log').at(-1)?.cursor });
    after.subscribe({ ...ROADMAP, cursor: before.of('roadmap').at(-1)?.cursor });
    await until(() => after.roadmap(before.roadmap()) && after.of('run').length > 0);

    expect(before.log() + after.log()).toBe('one 🐹 two');
    expect(after.roadmap(before.roadmap())).toEqual(before.roadmap());
  });

  it('starts over when its file does', async () => {
    const { files, asked } = await taskWithFiles();
    writeFileSync(files.log, 'old');
    const viewer = await view(server);
    viewer.subscribe(asked);
    await until(() => viewer.log());

    rmSync(files.log);
    writeFileSync(files.log, 'new and longer');

    expect(await until(() => viewer.of('log').find(({ cursor }) => cursor > 3))).toMatchObject({
      from: 0,
      text: 'new and longer',
    });
  });

  it('of 500 MB in one line opens at its tail, and costs little for viewers that read nothing', async () => {
    const { files, asked } = await taskWithFiles();
    writeFileSync(files.log, '');
    truncateSync(files.log, 500 * MB);
    appendFileSync(files.log, 'the end');
    const memory = await residentBytes(server);

    const slow = await Promise.all(Array.from({ length: 3 }, () => view(server)));
    for (const viewer of slow) {
      viewer.subscribe({ ...asked, cursor: 0 });
      viewer.socket.pause();
    }
    const quick = await view(server);
    quick.subscribe(asked);
    const tail = await until(() => quick.of('log')[0]);
    // By the time that this one has had 20 MB, an unbounded queue would hold as much for each of the others.
    quick.subscribe({ ...asked, cursor: 480 * MB });
    await until(() => quick.of('log').length > 1 && quick.of('log').at(-1)?.cursor === tail.size);

    expect(tail.text).toMatch(/the end$/);
    expect(tail.from).toBeGreaterThan(499 * MB);
    expect((await residentBytes(server)) - memory).toBeLessThan(150 * MB);
    for (const viewer of slow) viewer.socket.terminate();
  });
});

it('keeps little of an agent that prints 500 MB for a stalled viewer, and marks where its output is cut', async () => {
  const flood = `head -c ${20 * MB} /dev/zero | tr '\\0' x; yes $(seq -s- 300) | head -c ${480 * MB}; echo THE-END`;
  const loud = await startServer({ folder: scriptedProject(flood).folder });
  const task = await addTask(loud, 'Loud');
  const stalled = await view(loud);
  stalled.subscribe({ topic: 'log', id: 'l', project: '-', task, cursor: 0 });
  stalled.socket.pause();
  const memory = await residentBytes(loud);

  await loud.api('POST', `${PROJECT}/loop/start`, {});

  expect(await statusAtEnd(loud, task)).toBe('completed');
  expect((await residentBytes(loud)) - memory).toBeLessThan(150 * MB);
  const log = async (query = '') => (await loud.api('GET', `${PROJECT}/tasks/${task}/log${query}`)).body;
  expect((await log()).text).toContain('THE-END');
  expect((await log(`?limit=${MB}`)).text.match(/^\[lemming.*/m)?.[0]).toMatch(/past the log limit/);
  stalled.socket.terminate();
});

it('sends a transcript in whole entries, and gets past a line of 20 MB', async () => {
  const { files, asked } = await taskWithFiles();
  const line = (text: string) => `${JSON.stringify({ at: 1, event: { type: 'text', text } })}\n`;
  const viewer = await view(server);
  viewer.subscribe({ ...asked, topic: 'transcript', attempt: 'a1' });
  await until(() => viewer.of('transcript')[0]);
  const texts = () =>
    viewer
      .of('transcript')
      .flatMap(({ entries }) => entries.map(({ event }) => event.type === 'text' && event.text))
      .filter(Boolean);

  mkdirSync(files.attempts, { recursive: true });
  appendFileSync(files.transcript('a1'), line('one') + line('two').slice(0, 10));
  await until(() => texts().length > 0);
  appendFileSync(files.transcript('a1'), line('two').slice(10) + line('x'.repeat(20 * MB)) + line('three'));
  await until(() => texts().length > 2);

  expect(texts()).toEqual(['one', 'two', 'three']);
});
