import { appendFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { taskFiles } from '@lemming/engine/state/task-files.js';
import { locateProject } from '@lemming/roadmap/locate.js';
import { AGENT, interleaved, type Row } from './measure.js';
import { arrival, finishedId, withServer } from './server-rig.js';

const ms = (work: string, value: number, peer?: Row['peer']): Row => ({ work, value, unit: 'ms', peer });

async function timeOf(work: () => Promise<unknown>): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Of 100 calls, after 10 that warm up. */
async function p95(work: (round: number) => Promise<unknown>, meanPauseMs = 0): Promise<number> {
  const times = [];
  for (let round = 0; round < 110; round++) {
    times.push(await timeOf(() => work(round)));
    if (meanPauseMs) await sleep(Math.random() * 2 * meanPauseMs);
  }
  return times.slice(10).toSorted((a, b) => a - b)[94] ?? NaN;
}

/** REST at 1,000 tasks beside 10,000, and what work on a large project does to a small one. */
export function restLatency(): Promise<Row[]> {
  const sizes = { usual: 1000, large: 10_000, cold: 10_000, small: 10 };
  return withServer({ sizes }, async ({ call }) => {
    const works: Record<string, (project: string, round: number) => Promise<unknown>> = {
      'read a task': (project, round) => call('GET', `${project}/tasks/${finishedId(800 + round)}`),
      'list 100 tasks': (project) => call('GET', `${project}/tasks?offset=500`),
      search: (project) => call('GET', `${project}/tasks?q=invoice+777`),
      'read the totals': (project) => call('GET', project),
      'add a note': (project, round) =>
        call('POST', `${project}/tasks/${finishedId(100 + round)}/progress`, { text: 'A note' }),
      'move a task': (project, round) =>
        call('PATCH', `${project}/tasks/${finishedId(300 + round)}`, { index: 10 }),
      'add a task': (project) => call('POST', `${project}/tasks`, { description: 'A task' }),
    };
    const rows = [];
    for (const [name, work] of Object.entries(works)) {
      const usual = await p95((round) => work('usual', round));
      const large = await p95((round) => work('large', round));
      rows.push(ms(`REST, ${name}, 1,000 tasks, p95`, usual, { name: '10,000 tasks', value: large }));
    }

    const slowestDuring = async (what: string, busy: Promise<unknown>) => {
      const state = { done: false };
      const times = [];
      const ended = busy.finally(() => (state.done = true));
      while (!state.done) times.push(await timeOf(() => call('GET', 'small/tasks')));
      await ended;
      return ms(
        `REST, slowest read of a small project while one of 10,000 tasks is ${what}`,
        Math.max(...times),
      );
    };
    await call('GET', 'small/tasks');
    return [
      ...rows,
      await slowestDuring(
        'written',
        p95(() => call('POST', 'large/tasks', { description: 'A task' })),
      ),
      await slowestDuring('first parsed', call('GET', 'cold/tasks')),
      await slowestDuring('read whole', call('GET', 'cold/roadmap?tasks=all')),
    ];
  });
}

/** From a write to its frame at a viewer, and the time to open large things. */
export function eventLatency(): Promise<Row[]> {
  return withServer({ sizes: { usual: 1000, large: 10_000 } }, async ({ server, call, view }) => {
    const task = finishedId(0);
    const { log } = taskFiles(locateProject({ cwd: join(server.folder, 'usual'), home: server.home }), task);
    const logTopic = { topic: 'log', id: 'l', project: 'usual', task } as const;
    const viewer = await view({ topic: 'roadmap', id: 'r', project: 'usual' }, logTopic);
    const note = (round: number) =>
      Promise.all([
        arrival(viewer, `Mark ${round}.`),
        call('POST', `usual/tasks/${task}/progress`, { text: `Mark ${round}.` }),
      ]);
    const line = (round: number) => {
      appendFileSync(log, `Line ${round}.\n`);
      return arrival(viewer, `Line ${round}.`);
    };
    const rows = [
      ms('Live, from a REST write to its frame, 1,000 tasks, p95', await p95(note, 30)),
      ms('Live, from a log line to its frame, p95', await p95(line, 30)),
    ];
    viewer.terminate();
    truncateSync(log, 500 * 2 ** 20);
    await call('GET', 'large/tasks');
    const large = { topic: 'roadmap', id: 'r', project: 'large' } as const;
    return [
      ...rows,
      ms('Live, open a roadmap of 10,000 tasks', await timeOf(() => view(large))),
      ms('Live, open the tail of a 500 MB log', await timeOf(() => view(logTopic))),
    ];
  });
}

/** Each viewer follows the roadmap and every task's log. The agent prints 20 lines in a fifth of a second. */
export function manyViewers(rounds = 7): Promise<Row[]> {
  const agent = AGENT.replace('\n', '\nfor line in $(seq 20); do echo "Line $line"; sleep 0.01; done\n');
  const project = 'watched';
  return withServer({ sizes: { [project]: 100 }, agent }, async (rig) => {
    const run = async (viewers: number) => {
      const ids = await rig.addTasks(project, 8);
      const logs = ids.map((task) => ({ topic: 'log', id: task, project, task }) as const);
      const sockets = await Promise.all(
        Array.from({ length: viewers }, () => rig.view({ topic: 'roadmap', id: 'r', project }, ...logs)),
      );
      const time = await timeOf(() => rig.runThrough(project, ids.at(-1)));
      for (const socket of sockets) socket.terminate();
      return time;
    };
    const { alone, watched } = await interleaved(rounds, { alone: () => run(0), watched: () => run(100) });
    return [ms('A run of 8 tasks with no viewer', alone, { name: '100 viewers', value: watched })];
  });
}

/** With Docker's client loaded, and one viewer who follows the projects and a roadmap. */
export function idleCost(): Promise<Row[]> {
  return withServer({ sizes: { idle: 100 }, env: { LEMMING_SANDBOX: 'docker' } }, async (rig) => {
    await rig.view({ topic: 'projects', id: 'p' }, { topic: 'roadmap', id: 'r', project: 'idle' });
    await rig.server.api('GET', '/api/server');
    await sleep(20_000);
    const before = rig.cpuMs();
    await sleep(20_000);
    return [
      { work: 'Idle server, memory', value: rig.residentMb(), unit: 'MB' },
      { work: 'Idle server, CPU', value: ((rig.cpuMs() - before) / 20_000) * 100, unit: '%' },
    ];
  });
}

/** Tasks run in batches under a viewer's eyes. Each batch is then deleted, so that the roadmap keeps its size. */
export function memoryGrowth(tasks = 2000): Promise<Row[]> {
  const [project, batch] = ['busy', 100];
  return withServer({ sizes: { [project]: 0 } }, async (rig) => {
    await rig.view({ topic: 'projects', id: 'p' }, { topic: 'roadmap', id: 'r', project });
    const after = async (count: number) => {
      for (let done = 0; done < count; done += batch) {
        await rig.runThrough(project, (await rig.addTasks(project, batch)).at(-1));
        await rig.call('DELETE', `${project}/tasks?which=finished`);
      }
      return { live: await rig.liveMb(), resident: rig.residentMb(), files: rig.openFiles() };
    };
    const first = await after(batch);
    const last = await after(tasks);
    const row = (what: string, key: keyof typeof first, unit: string): Row => ({
      work: `Server, ${what} after ${batch} tasks`,
      value: first[key],
      unit,
      peer: { name: `${tasks} tasks later`, value: last[key] },
    });
    return [
      row('live memory', 'live', 'MB'),
      row('resident memory', 'resident', 'MB'),
      row('open files', 'files', 'files'),
    ];
  });
}
