// Benchmarks of the server, each on a real `lemming serve` with a home of its own. Linux only: they read /proc.
import { once } from 'node:events';
import {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { stringify } from 'yaml';
import type { Subscription } from '@lemming/commands/live.js';
import { taskFiles } from '@lemming/engine/state/task-files.js';
import { locateProject } from '@lemming/roadmap/locate.js';
import { launchServer, type Server } from '../support/server-process.js';
import { until } from '../support/until.js';

export interface Row {
  readonly work: string;
  readonly value: number;
  readonly unit: string;
}

const AGENT = `id=$LEMMING_PARENT_TASK_ID
for line in $(seq 20); do echo "line $line of $id"; sleep 0.01; done
echo done > "$id.txt"; lemming progress "$id" working; lemming complete "$id"`;

const row = (work: string, value: number, unit = 'ms'): Row => ({
  work,
  value: Number(value.toFixed(2)),
  unit,
});
const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? NaN;

async function timed(work: () => Promise<unknown>): Promise<number> {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

async function samples(
  count: number,
  work: (round: number) => Promise<unknown>,
  pauseMs = 0,
): Promise<number[]> {
  const times = [];
  for (let round = 0; round < count; round++) {
    times.push(await timed(() => work(round)));
    if (pauseMs) await sleep(Math.random() * 2 * pauseMs);
  }
  return times;
}

/** Serves a project for each name, with that many finished tasks, whose ids are t0, t1 and so on. */
async function withServer(sizes: Record<string, number>, work: (server: Server) => Promise<Row[]>, env = {}) {
  const root = mkdtempSync(join(tmpdir(), 'lemming-bench-'));
  const projects = join(root, 'projects');
  writeFileSync(join(root, 'agent.sh'), AGENT);
  for (const [name, size] of Object.entries(sizes)) {
    const tasks = Array.from({ length: size }, (_, index) => ({
      id: `t${index}`,
      description: `Task ${index}. ${'Change the parser so that it reports the line. '.repeat(4)}`,
      status: 'completed',
      attempts: 1,
      progress: ['Read the parser and its tests. '.repeat(5), 'Added the line to each error. '.repeat(5)],
    }));
    const config = { runner: `sh ${join(root, 'agent.sh')}`, hooks: [], check: 'off' };
    mkdirSync(join(projects, name), { recursive: true });
    writeFileSync(join(projects, name, 'tasks.yml'), stringify({ config, tasks }));
  }
  const server = await launchServer({ folder: projects, projects, home: join(root, 'home'), env });
  try {
    return await work(server);
  } finally {
    await server.stop();
    rmSync(root, { recursive: true, force: true });
  }
}

async function call(server: Server, method: string, path: string, body?: unknown) {
  const answer = await server.api(method, `/api/projects/${path}`, body);
  if (answer.status >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(answer.body)}`);
  return answer.body;
}

/** Resolves at the first frame. It parses none, so that it takes little from the machine that the server is on. */
async function subscribe({ url, token }: Server, subscription: Subscription): Promise<WebSocket> {
  const socket = new WebSocket(`${url}/api/live`, { headers: { authorization: `Bearer ${token}` } });
  await once(socket, 'open');
  socket.send(JSON.stringify({ event: 'subscribe', data: subscription }));
  await once(socket, 'message');
  return socket;
}

function arrival(socket: WebSocket, text: string): Promise<void> {
  return new Promise((resolve) => {
    const look = (frame: Buffer) => frame.includes(text) && resolve(void socket.off('message', look));
    socket.on('message', look);
  });
}

/** REST at 1,000 and 10,000 tasks, and what work on a large project does to a small one. */
export function restLatency(): Promise<Row[]> {
  return withServer({ '1000': 1000, '10000': 10_000, cold: 10_000, small: 10 }, async (server) => {
    const rows = [];
    for (const size of ['1000', '10000']) {
      const works = {
        'read a task': (round: number) => call(server, 'GET', `${size}/tasks/t${900 + round}`),
        'list 100 tasks': () => call(server, 'GET', `${size}/tasks?offset=500`),
        'add a note': (round: number) =>
          call(server, 'POST', `${size}/tasks/t${100 + round}/progress`, { text: 'A note' }),
        'add a task': () => call(server, 'POST', `${size}/tasks`, { description: 'A task' }),
      };
      for (const [name, work] of Object.entries(works)) {
        await samples(10, work);
        rows.push(row(`REST, ${name}, ${size} tasks, p95`, percentile(await samples(100, work), 0.95)));
      }
    }
    const meanwhile = async (busy: Promise<unknown>) => {
      const state = { done: false };
      const times = [];
      void busy.finally(() => (state.done = true));
      while (!state.done) times.push(await timed(() => call(server, 'GET', 'small/tasks')));
      return Math.max(...times);
    };
    await call(server, 'GET', 'small/tasks');
    const writes = samples(50, () => call(server, 'POST', '10000/tasks', { description: 'A task' }));
    rows.push(
      row(
        'REST, slowest read of a small project while one of 10000 tasks is written',
        await meanwhile(writes),
      ),
    );
    const firstRead = call(server, 'GET', 'cold/tasks');
    rows.push(
      row(
        'REST, slowest read of a small project while one of 10000 tasks is first parsed',
        await meanwhile(firstRead),
      ),
    );
    return rows;
  });
}

/** From a write to its frame at a viewer, and the time to open large things. */
export function eventLatency(): Promise<Row[]> {
  return withServer({ usual: 1000, large: 10_000 }, async (server) => {
    const { log } = taskFiles(locateProject({ cwd: join(server.folder, 'usual'), home: server.home }), 't0');
    const roadmap = await subscribe(server, { topic: 'roadmap', id: 'r', project: 'usual' });
    const logTopic = { topic: 'log', id: 'l', project: 'usual', task: 't0' } as const;
    const output = await subscribe(server, logTopic);
    const note = (round: number) =>
      Promise.all([
        arrival(roadmap, `mark ${round}.`),
        call(server, 'POST', 'usual/tasks/t0/progress', { text: `mark ${round}.` }),
      ]);
    const line = async (round: number) => {
      appendFileSync(log, `mark ${round}.\n`);
      await arrival(output, `mark ${round}.`);
    };
    const rows = [
      row(
        'Live, from a REST write to its frame, 1000 tasks, p95',
        percentile(await samples(100, note, 30), 0.95),
      ),
      row('Live, from a log line to its frame, p95', percentile(await samples(100, line, 30), 0.95)),
    ];
    output.terminate();
    truncateSync(log, 500 * 2 ** 20);
    await call(server, 'GET', 'large/tasks');
    return [
      ...rows,
      row(
        'Live, open a roadmap of 10000 tasks',
        await timed(() => subscribe(server, { topic: 'roadmap', id: 'r', project: 'large' })),
      ),
      row('Live, open the tail of a 500 MB log', await timed(() => subscribe(server, logTopic))),
    ];
  });
}

/** A run of 8 tasks with no viewer and with 100, in turns. Each viewer follows the roadmap and every task's log. */
export function manyViewers(): Promise<Row[]> {
  return withServer({ watched: 100 }, async (server) => {
    const run = async (viewers: number) => {
      const ids: string[] = [];
      while (ids.length < 8)
        ids.push((await call(server, 'POST', 'watched/tasks', { description: 'A task' })).id);
      const sockets = await Promise.all(
        Array.from({ length: viewers }, () =>
          subscribe(server, { topic: 'roadmap', id: 'r', project: 'watched' }),
        ),
      );
      for (const task of ids) {
        const frame = JSON.stringify({
          event: 'subscribe',
          data: { topic: 'log', id: task, project: 'watched', task },
        });
        await Promise.all(
          sockets.map((socket) => (socket.send(frame), arrival(socket, `"id":"${task}","from"`))),
        );
      }
      const ms = await timed(async () => {
        await call(server, 'POST', 'watched/loop/start', {});
        const { task } = await call(server, 'GET', `watched/tasks/${ids.at(-1)}/wait?timeout=300`);
        if (task.status !== 'completed') throw new Error(`The run's last task is ${task.status}`);
      });
      await until(async () => !(await call(server, 'GET', 'watched/loop')).running);
      for (const socket of sockets) socket.terminate();
      return ms;
    };
    await run(0);
    const [alone, watched]: [number[], number[]] = [[], []];
    for (let round = 0; round < 5; round++) {
      alone.push(await run(0));
      watched.push(await run(100));
    }
    const [without, withViewers] = [percentile(alone, 0.5), percentile(watched, 0.5)];
    return [
      row('A run of 8 tasks, no viewer', without),
      row('A run of 8 tasks, 100 viewers', withViewers),
      row('A run with 100 viewers, slower by', (withViewers / without - 1) * 100, '%'),
    ];
  });
}

/** With Docker's client loaded, and one viewer who follows the projects and a roadmap. */
export function idleCost(): Promise<Row[]> {
  const work = async (server: Server) => {
    const proc = (name: string) => readFileSync(`/proc/${server.pid}/${name}`, 'utf8');
    // Fields 14 and 15 of stat are user and system time, in hundredths of a second.
    const ticks = () =>
      proc('stat')
        .replace(/^.*\) /, '')
        .split(' ')
        .slice(11, 13)
        .reduce((sum, field) => sum + Number(field), 0);
    await subscribe(server, { topic: 'projects', id: 'p' });
    await subscribe(server, { topic: 'roadmap', id: 'r', project: 'idle' });
    await server.api('GET', '/api/server');
    await sleep(20_000);
    const before = ticks();
    await sleep(10_000);
    return [
      row('Idle server, memory', Number(/VmRSS:\s+(\d+)/.exec(proc('status'))?.[1]) / 1024, 'MB'),
      row('Idle server, CPU', (ticks() - before) / 10, '%'),
    ];
  };
  return withServer({ idle: 100 }, work, { LEMMING_SANDBOX: 'docker' });
}
