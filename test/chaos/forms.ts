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
  const service = (name: 'api' | 'worker' | 'redis'): Victim => {
    let id = '';
    return {
      takesAgentsAlong: name === 'api',
      kill: async (random) => killContainer((id = anyOf(await stack.containers(name), random) ?? '')),
      revive: () => until(() => spawnSync('docker', ['start', id]).status === 0),
    };
  };
  const flush = 'REDISCLI_AUTH=$(cat /secrets/redis-password) redis-cli flushall';
  const path = `/api/projects/${basename(project.folder)}/tasks`;
  return {
    promise: 15,
    victims: {
      api: service('api'),
      worker: service('worker'),
      redis: service('redis'),
      'redis, flushed': { kill: () => stack.compose('exec', '-T', 'redis', 'sh', '-c', flush) },
      sandbox: { kill: (random) => killContainer(anyOf(stack.sandboxes(), random)) },
    },
    async add(description) {
      await until(() => stack.call('GET', '/api/health').catch(() => undefined));
      await stack.call('POST', path, { description, needs: [], start: true });
    },
    close: () => stack.down(),
  };
}
