import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { git, scratch } from '../../support/scratch.js';
import { type Server, startServer } from '../../support/server.js';
import { until } from '../../support/until.js';
import { view } from '../../support/viewer.js';
import { addTask, lemming, PROJECT, scriptedProject, statusAtEnd, untilIdle } from './agent.js';

const project = scriptedProject();
let server: Server;

beforeAll(async () => {
  server = await startServer({ folder: project.folder });
});

afterEach(async () => {
  project.release();
  await untilIdle(server);
});

const untilStarted = (id: string, times = 1) =>
  until(() => project.starts().filter((started) => started === id).length >= times);

it('goes on with a task that was blocked, once it is answered', async () => {
  project.ask();
  const id = await addTask(server, 'Unclear', { start: true });
  expect(await statusAtEnd(server, id)).toBe('blocked');

  await server.api('POST', `${PROJECT}/tasks/${id}/answer`, { text: 'MY-ANSWER', start: true });

  expect(await statusAtEnd(server, id)).toBe('completed');
});

it('takes up each task that comes just as the last one ends', async () => {
  for (let round = 0; round < 6; round++) {
    expect(await statusAtEnd(server, await addTask(server, `Round ${round}`, { start: true }))).toBe(
      'completed',
    );
  }
});

it('stops for a person, and starts again for a task that came while it was stopping', async () => {
  project.hold();
  const first = await addTask(server, 'First', { start: true });
  await untilStarted(first);
  expect((await server.api('POST', `${PROJECT}/loop/start`, {})).status).toBe(409);
  await server.api('POST', `${PROJECT}/loop/stop`, {});
  await untilIdle(server);
  expect((await server.api('GET', `${PROJECT}/tasks/${first}`)).body.status).toBe('pending');

  await server.api('POST', `${PROJECT}/loop/start`, {});
  await untilStarted(first, 2);
  await server.api('POST', `${PROJECT}/loop/stop`, { after_current_task: true });
  const second = await addTask(server, 'Second', { start: true });
  project.release();

  expect(await statusAtEnd(server, second)).toBe('completed');
});

it.each([
  ['SIGTERM', 0],
  ['SIGKILL', null],
] as const)('resumes the same run after %s', async (signal, code) => {
  project.hold();
  const id = await addTask(server, signal, { start: true });
  await untilStarted(id);
  const run = (await server.api('GET', `${PROJECT}/loop`)).body.last.id;

  expect(await server.stop(signal)).toBe(code);
  server = await startServer({ folder: project.folder, home: server.home });
  await untilStarted(id, 2);
  project.release();

  expect(await statusAtEnd(server, id)).toBe('completed');
  expect((await server.api('GET', `${PROJECT}/loop`)).body.last.id).toBe(run);
  expect(git(project.folder, 'log', '--format=%s', '--', `${id}.txt`).split('\n')).toHaveLength(1);
});

it('takes a signal that comes twice at once for one, and saves the work', async () => {
  project.hold();
  const id = await addTask(server, 'Interrupted', { start: true });
  await untilStarted(id);

  process.kill(server.pid, 'SIGINT');
  expect(await server.stop('SIGTERM')).toBe(0);

  project.release();
  server = await startServer({ folder: project.folder, home: server.home });
  expect(await statusAtEnd(server, id)).toBe('completed');
  expect(readFileSync(join(project.folder, `${id}.txt`), 'utf8')).toBe(`${id}\n${id}\n`);
});

it('shows a loop of another process live', async () => {
  project.hold();
  const id = await addTask(server, 'In a terminal');
  const viewer = await view(server);
  viewer.subscribe({ topic: 'roadmap', id: 'r', project: '-' });
  viewer.subscribe({ topic: 'log', id: 'l', project: '-', task: id });
  viewer.subscribe({ topic: 'attempts', id: 'a', project: '-', task: id });
  await until(() => viewer.of('changed').length > 0);

  const run = lemming(server, ['run']);
  await until(() => viewer.log().includes(`working on ${id}`) && viewer.of('run').at(-1)?.run.running);
  project.release();

  expect((await run).code).toBe(0);
  await until(
    () => viewer.roadmap()?.tasks.at(-1)?.status === 'completed' && !viewer.of('run').at(-1)?.run.running,
  );
  expect(viewer.of('changed').length).toBeGreaterThan(1);
});

it('runs one prompt in the background, with a roadmap of its own', async () => {
  const viewer = await view(server);
  viewer.subscribe({ topic: 'runs', id: 'runs', project: '-' });
  await until(() => viewer.of('changed').length > 0);

  const { body: run } = await server.api('POST', `${PROJECT}/runs`, { kind: 'exec', prompt: 'On the side' });
  viewer.subscribe({ topic: 'roadmap', id: 'r', project: '-', run: run.id });

  await until(() => viewer.roadmap()?.tasks[0]?.status === 'completed');
  expect(viewer.of('changed').length).toBeGreaterThan(1);
  expect((await server.api('GET', `${PROJECT}/tasks?q=side`)).body.total).toBe(0);
});

it('loses nothing of 50 writers over the CLI and REST while a loop runs', async () => {
  project.hold();
  const running = await addTask(server, 'Busy', { start: true });
  await untilStarted(running);
  const notes = Array.from({ length: 50 }, (_, index) => `note ${index}`);
  const write = async (text: string, index: number) => {
    const asTask = index % 4 < 2;
    if (index % 2)
      return (await lemming(server, asTask ? ['add', text] : ['progress', running, text])).code === 0;
    const answer = asTask
      ? await server.api('POST', `${PROJECT}/tasks`, { description: text })
      : await server.api('POST', `${PROJECT}/tasks/${running}/progress`, { text });
    return answer.status === 201;
  };

  expect(await Promise.all(notes.map(write))).not.toContain(false);
  await server.api('POST', `${PROJECT}/loop/stop`, { after_current_task: true });
  project.release();

  expect(await statusAtEnd(server, running)).toBe('completed');
  const { tasks } = parse(readFileSync(join(project.folder, 'tasks.yml'), 'utf8'));
  const kept: string[] = tasks.flatMap((task: { description: string; progress?: string[] }) => [
    task.description,
    ...(task.progress ?? []),
  ]);
  expect(kept.filter((text) => text.startsWith('note ')).sort()).toEqual(notes.sort());
});

it('runs the demo with no engine, and nothing else outside a sandbox', async () => {
  const outside = scratch();
  const env = { LEMMING_SANDBOX: 'docker', DOCKER_HOST: `unix://${outside}/none.sock` };
  const bare = await startServer({ projects: scratch(), env });

  const demo = await bare.api('POST', '/api/demo', {});
  const stranger = { description: 'Not ours', runner: `touch ${outside}/ran`, needs: [], start: true };
  await bare.api('POST', `${PROJECT}/tasks`, stranger);
  await untilIdle(bare);

  expect(demo.body).toMatchObject({ name: 'demo', sandbox: 'none' });
  expect(readdirSync(outside)).toEqual([]);
  expect((await bare.api('POST', `${PROJECT}/loop/start`, {})).body.error.message).toMatch(/--sandbox none/);
  expect((await bare.api('GET', `${PROJECT}/tasks?status=completed`)).body.total).toBeGreaterThan(0);
});
