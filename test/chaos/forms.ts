import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { basename, dirname } from 'node:path';
import { cleanEnv, LEMMING } from '../bench/measure.js';
import { composeUp } from '../support/compose.js';
import { containersOf, removeLeftovers } from '../support/engine.js';
import { until } from '../support/until.js';
import type { WitnessedProject } from './witness.js';

export interface Victim {
  kill(random: () => number): unknown;
  /** Whether every agent must end while it is down. */
  takesAgentsAlong?: boolean;
  revive?(): unknown;
}

/** One way to run Lemming, with the parts of it that can die. */
export interface Form {
  victims: Record<string, Victim>;
  /** Seconds within which an agent must be at work again. */
  promise: number;
  add(description: string): unknown;
  close(): Promise<void>;
}

const anyOf = <T>(items: T[], random: () => number) => items[Math.floor(random() * items.length)];
/** The container may have ended by itself meanwhile. */
const killContainer = (id: string | undefined) => id && spawnSync('docker', ['kill', id]);

export function embedded(project: WitnessedProject, sandbox: string): Form {
  const env = cleanEnv({ LEMMING_SANDBOX: sandbox, LEMMING_MOUNTS: project.mount });
  const options = { cwd: project.folder, env };
  let loop: ChildProcess | undefined;
  const alive = () => loop?.exitCode === null && loop.signalCode === null;
  const revive = () => {
    if (!alive())
      loop = spawn(process.execPath, [LEMMING, 'run'], {
        ...options,
        stdio: ['ignore', 'ignore', process.env.CHAOS_VERBOSE ? 2 : 'ignore'],
      });
  };
  const signal = (name: NodeJS.Signals): Victim => ({
    takesAgentsAlong: true,
    kill: () => alive() && loop?.kill(name) && once(loop, 'exit'),
    revive,
  });
  const killSupervisor = (random: () => number) => {
    const children = spawnSync('pgrep', ['-P', `${loop?.pid}`, '-f', 'supervisor'], { encoding: 'utf8' });
    const pid = anyOf(children.stdout.split('\n').filter(Boolean), random);
    if (pid) spawnSync('kill', ['-KILL', pid]);
  };
  return {
    promise: 5,
    victims: {
      loop: signal('SIGKILL'),
      'loop, by SIGTERM': signal('SIGTERM'),
      sandbox: {
        kill:
          sandbox === 'none'
            ? killSupervisor
            : (random) => killContainer(anyOf(containersOf(env.LEMMING_HOME), random)),
      },
    },
    add(description) {
      execFileSync(process.execPath, [LEMMING, 'add', '--independent', description], options);
      revive();
    },
    async close() {
      await signal('SIGTERM').kill(Math.random);
      if (sandbox === 'docker') await removeLeftovers(env.LEMMING_HOME);
    },
  };
}

export async function composed(project: WitnessedProject): Promise<Form> {
  const stack = await composeUp({
    projects: dirname(project.folder),
    workers: 2,
    env: { LEMMING_MOUNTS: project.mount },
  });
  const [api, workers, redis] = await Promise.all([
    stack.containers('api'),
    stack.containers('worker'),
    stack.containers('redis'),
  ]);
  /** Starting a container that runs changes nothing. */
  const revive = () => until(() => spawnSync('docker', ['start', ...redis, ...api, ...workers]).status === 0);
  const all = (containers: string[], takesAgentsAlong: boolean): Victim => ({
    takesAgentsAlong,
    kill: () => spawnSync('docker', ['kill', ...containers]),
    revive,
  });
  const path = `/api/projects/${basename(project.folder)}/tasks`;
  return {
    promise: 15,
    victims: {
      api: all(api, true),
      worker: { kill: (random) => killContainer(anyOf(workers, random)), revive },
      redis: all(redis, false),
      'redis, flushed': { kill: () => stack.redis('flushall') },
      sandbox: { kill: (random) => killContainer(anyOf(stack.sandboxes(), random)) },
      'every service': all([...api, ...workers, ...redis], true),
    },
    async add(description) {
      await until(() => stack.call('GET', '/api/health').catch(() => undefined));
      await stack.call('POST', path, { description, needs: [], start: true });
    },
    close: () => stack.down(),
  };
}
