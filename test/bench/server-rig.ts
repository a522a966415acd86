import { once } from 'node:events';
import { readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { readText } from '@lemming/base/files.js';
import type { Subscription } from '@lemming/commands/live.js';
import { launchServer, type Server } from '../support/server-process.js';
import { until } from '../support/until.js';
import { AGENT, folderWith, repositoryWith, roadmapText, type Row } from './measure.js';

interface Setting {
  /** By project, its finished tasks. */
  readonly sizes: Record<string, number>;
  readonly agent?: string;
  readonly env?: Record<string, string>;
}

export type Rig = ReturnType<typeof rigOf>;

/** Loaded into the server, which then reports its live memory on SIGUSR2. */
const PROBE = `process.on('SIGUSR2', async () => {
  for (let round = 0; round < 3; round++) await new Promise((resolve) => setTimeout(resolve, 100, gc()));
  const { heapUsed, external } = process.memoryUsage();
  require('node:fs').writeFileSync(__dirname + '/live', String(heapUsed + external));
});`;

/** The id of a roadmap's nth finished task. */
export const finishedId = (n: number) => `d${n.toString(16).padStart(7, '0')}`;

/** Runs `work` against a real `lemming serve` with a home of its own. Linux only: it reads /proc. */
export async function withServer({ sizes, agent = AGENT, env }: Setting, work: (rig: Rig) => Promise<Row[]>) {
  const tools = folderWith({ agent, 'probe.cjs': PROBE });
  const projects = folderWith();
  for (const [name, finished] of Object.entries(sizes)) {
    const folder = repositoryWith();
    const config = { runner: join(tools, 'agent'), hooks: '[]', check: 'off' };
    writeFileSync(join(folder, 'tasks.yml'), roadmapText({ finished, config }));
    symlinkSync(folder, join(projects, name));
  }
  const server = await launchServer({
    folder: projects,
    projects,
    home: folderWith(),
    env: { NODE_OPTIONS: `--expose-gc --require ${join(tools, 'probe.cjs')}`, ...env },
  });
  try {
    return await work(rigOf(server, join(tools, 'live')));
  } finally {
    await server.stop();
  }
}

function rigOf(server: Server, report: string) {
  const proc = (name: string) => readFileSync(`/proc/${server.pid}/${name}`, 'utf8');

  async function call(method: string, path: string, body?: unknown) {
    const answer = await server.api(method, `/api/projects/${path}`, body);
    if (answer.status >= 300) throw new Error(`${method} ${path}: ${JSON.stringify(answer.body)}`);
    return answer.body;
  }

  return {
    server,
    call,

    async addTasks(project: string, count: number): Promise<string[]> {
      const ids = [];
      while (ids.length < count)
        ids.push((await call('POST', `${project}/tasks`, { description: 'A task' })).id);
      return ids;
    },

    /** Starts the loop, and resolves when that task has landed. */
    async runThrough(project: string, last: string | undefined): Promise<void> {
      await until(async () => !(await call('GET', `${project}/loop`)).running);
      await call('POST', `${project}/loop/start`, {});
      for (;;) {
        const { running } = await call('GET', `${project}/loop`);
        const { ended, task } = await call('GET', `${project}/tasks/${last}/wait?timeout=10`);
        if (task.status === 'completed') return;
        if (ended || !running) throw new Error(`The run left its last task ${task.status}`);
      }
    },

    /** A viewer that parses no frame, so that it takes little from the machine that the server is on. */
    view: async (...subscriptions: Subscription[]): Promise<WebSocket> => {
      const headers = { authorization: `Bearer ${server.token}` };
      const socket = new WebSocket(`${server.url}/api/live`, { headers, skipUTF8Validation: true });
      await once(socket, 'open');
      const answered = subscriptions.map(({ id }) => arrival(socket, `"data":{"id":"${id}"`));
      for (const data of subscriptions) socket.send(JSON.stringify({ event: 'subscribe', data }));
      await Promise.all(answered);
      return socket;
    },

    residentMb: () => Number(/VmRSS:\s+(\d+)/.exec(proc('status'))?.[1]) / 1024,
    openFiles: () => readdirSync(`/proc/${server.pid}/fd`).length,

    /** Fields 14 and 15 of stat are user and system time, in hundredths of a second. */
    cpuMs() {
      const [user, system] = proc('stat')
        .replace(/^.*\) /, '')
        .split(' ')
        .slice(11, 13);
      return (Number(user) + Number(system)) * 10;
    },

    /** What is left after garbage collection. */
    async liveMb(): Promise<number> {
      rmSync(report, { force: true });
      process.kill(server.pid, 'SIGUSR2');
      return Number(await until(() => readText(report))) / 2 ** 20;
    },
  };
}

export function arrival(socket: WebSocket, text: string): Promise<void> {
  return new Promise((resolve) => {
    const look = (frame: Buffer) => frame.includes(text) && resolve(void socket.off('message', look));
    socket.on('message', look);
  });
}
