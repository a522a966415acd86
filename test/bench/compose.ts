import { readFileSync, renameSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { composeUp, type Stack } from '../support/compose.js';
import { docker } from '../support/engine.js';
import { until } from '../support/until.js';
import { AGENT, folderWith, interleaved, repositoryWith, type Row } from './measure.js';
import { sandcastleSides } from './tasks.js';

const MANY = 10;
const PROJECTS = 4;
const IDLE_SECONDS = 30;
const TICK_MS = 10;

/** It hangs on its first try, and the second finds the first one's file. */
const HANGING_AGENT = `#!/bin/sh
id=$LEMMING_PARENT_TASK_ID
[ -e "$id.txt" ] || { echo first > "$id.txt"; sleep 2; lemming progress "$id" "Hanging on $id"; sleep 600; }
lemming complete "$id"
`;

function projectIn(stack: Stack, projects: string, name: string, agent = AGENT) {
  const folder = join(projects, name);
  const roadmap = 'config:\n  runner: ./agent.sh\n  check: off\n  hooks: []\n  parallel: 4\n';
  renameSync(repositoryWith({ 'agent.sh': agent, '.gitignore': 'tasks.*\n', 'tasks.yml': roadmap }), folder);
  const path = `/api/projects/${name}`;
  const count = (text: string) => readFileSync(join(folder, 'tasks.yml'), 'utf8').split(text).length - 1;
  let added = 0;
  return {
    count,
    async add(tasks: number, fields: object = {}) {
      for (const last = added + tasks; added < last; added++)
        await stack.call('POST', `${path}/tasks`, { description: `Write file ${added}`, ...fields });
    },
    start: () => stack.call('POST', `${path}/loop/start`, {}),
    /** Reads the file, since asking the API this often would slow it. */
    completed: async () => {
      const deadline = Date.now() + 300_000;
      while (count('status: completed') < added) {
        if (Date.now() > deadline) throw new Error(`The tasks of ${name} did not complete.`);
        await sleep(4);
      }
    },
  };
}

async function lasted(work: () => Promise<unknown>) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** Of the service's Node process. CPU time includes its finished children, such as git. */
async function usageOf(stack: Stack, service: string) {
  const script = 'p=$(dirname $(grep -l "^PPid:.1$" /proc/[0-9]*/status)); cat $p/stat $p/status';
  const text = await stack.compose('exec', '-T', service, 'sh', '-c', script);
  const [user = 0, system = 0, ...children] = text.split(' ').slice(13, 17).map(Number);
  const ownMs = (user + system) * TICK_MS;
  return {
    ownMs,
    cpuMs: ownMs + children.reduce((sum, ticks) => sum + ticks * TICK_MS, 0),
    megabytes: Number(/VmRSS:\s*(\d+)/.exec(text)?.[1]) / 1024,
  };
}

const usage = async (stack: Stack) => ({
  API: await usageOf(stack, 'api'),
  worker: await usageOf(stack, 'worker'),
  machineMs: cpus().reduce((sum, { times }) => sum + times.user + times.nice + times.sys + times.irq, 0),
});
const SERVICES = ['API', 'worker'] as const;

/** From the request that starts the loop until the last task has landed and is completed. */
async function latency(stack: Stack, projects: string): Promise<Row[]> {
  const project = projectIn(stack, projects, 'latency');
  const perTask = (count: number, pause: () => Promise<unknown>) => async () => {
    await pause();
    await project.add(count);
    return (await lasted(() => project.start().then(project.completed))) / count;
  };
  const rows: Row[] = [];
  for (const [count, work] of [
    [1, 'One task through compose, soon after another'],
    [MANY, `Each of ${MANY} tasks through compose`],
  ] as const) {
    const { sides, best } = sandcastleSides(count);
    const times = await interleaved(count === 1 ? 7 : 3, { we: perTask(count, () => sleep(500)), ...sides });
    rows.push({ work, unit: 'ms', value: times.we, peer: best(times) });
  }
  const noSpare = () => until(() => stack.sandboxes().length === 0 || sleep(1000));
  const { cold } = await interleaved(3, { cold: perTask(1, noSpare) });
  const work = 'One task through compose, with no container started ahead';
  return [...rows, { work, unit: 'ms', value: cold, peer: rows[0]?.peer }];
}

/** Where the time goes when there is more work than the machine can do. */
async function throughput(stack: Stack, projects: string): Promise<Row[]> {
  const all = Array.from({ length: PROJECTS }, (_, n) => projectIn(stack, projects, `busy${n}`));
  const round = async (tasks: number) => {
    for (const project of all) await project.add(tasks, { needs: [] });
    const before = await usage(stack);
    const ms = await lasted(() => Promise.all(all.map((project) => project.start().then(project.completed))));
    return { before, ms, after: await usage(stack) };
  };
  await round(4);
  const { before, ms, after } = await round(MANY);
  const tasks = PROJECTS * MANY;
  const each = (work: string, total: number): Row => ({ work, unit: 'ms', value: total / tasks });
  return [
    each(`Each of ${tasks} independent tasks in ${PROJECTS} projects, on one worker`, ms),
    each('CPU for each, on the whole machine', after.machineMs - before.machineMs),
    each("CPU for each, in the API's process", after.API.ownMs - before.API.ownMs),
    each('CPU for each, in the API with its git', after.API.cpuMs - before.API.cpuMs),
    each('CPU for each, in the worker without its containers', after.worker.cpuMs - before.worker.cpuMs),
  ];
}

async function idle(stack: Stack): Promise<Row[]> {
  await sleep(IDLE_SECONDS * 1000);
  const before = await usage(stack);
  await sleep(IDLE_SECONDS * 1000);
  const after = await usage(stack);
  return SERVICES.flatMap((service) => [
    { work: `Idle ${service} after that work, memory`, unit: 'MB', value: after[service].megabytes },
    {
      work: `Idle ${service}, CPU`,
      unit: '% of a core',
      value: (after[service].cpuMs - before[service].cpuMs) / IDLE_SECONDS / 10,
    },
  ]);
}

/** From the blow until another worker has completed the task. */
async function takeover(stack: Stack, projects: string): Promise<Row[]> {
  const project = projectIn(stack, projects, 'takeover', HANGING_AGENT);
  const rows: Row[] = [];
  for (const [blow, cure, work] of [
    ['kill', 'start', "A killed worker's task, completed by another"],
    ['pause', 'unpause', "A frozen worker's task, completed by another"],
  ] as const) {
    await stack.up('--scale', 'worker=1');
    await stack.ready(1);
    const [victim = ''] = await stack.containers('worker');
    await project.add(1, { start: true });
    await until(() => project.count('Hanging on') > rows.length);
    await stack.up('--scale', 'worker=2');
    await stack.ready(2);
    docker(blow, victim);
    const value = await lasted(project.completed).finally(() => docker(cure, victim));
    rows.push({ work, unit: 's', value: value / 1000 });
  }
  return rows;
}

async function onStack(sections: (typeof latency)[], env?: Record<string, string>) {
  const projects = folderWith();
  const stack = await composeUp({ projects, env });
  try {
    const rows: Row[] = [];
    for (const section of sections) rows.push(...(await section(stack, projects)));
    return rows;
  } finally {
    await stack.down();
  }
}

export const composeTasks = () => onStack([latency]);
export const composeLoad = () => onStack([throughput, idle]);
export const composeTakeover = () => onStack([takeover], { LEMMING_CHECKPOINT_SECONDS: '1' });
