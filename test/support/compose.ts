import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { writeDurably } from '@lemming/base/files.js';
import { installed } from '@lemming/base/install.js';
import { containersOf, docker, removeLeftovers } from './engine.js';
import { freePort } from './redis.js';
import { until } from './until.js';

const INSTALL_ID = 'sandboxes/docker/install-id';
const IMAGE_BUILD_MS = 900_000;

type Env = Readonly<Record<string, string | undefined>>;

/** The address at which containers reach this machine. A server that listens there is out of other machines' reach. */
export function hostAddress() {
  // An engine leaves out `Gateway` until its second start.
  const [{ Gateway, Subnet }] = JSON.parse(
    docker('network', 'inspect', 'bridge', '--format', '{{json .IPAM.Config}}'),
  );
  return (Gateway || Subnet.replace(/0\/\d+$/, '1')) as string;
}

/** Compose files under a name of their own. They get `own` in place of the .env of whoever runs the tests. */
export function composeProject(files: readonly string[], own: Env) {
  // Holds that file, and a copy of the workers' install id, by which their containers and volumes are found.
  const home = mkdtempSync(join(tmpdir(), 'lemming-stack-'));
  const { PATH, HOME, DOCKER_HOST, DOCKER_CONFIG, LEMMING_BUILD_NETWORK } = process.env;
  const envFile = join(home, '.env');
  const env = { PATH, HOME, DOCKER_HOST, DOCKER_CONFIG, LEMMING_BUILD_NETWORK, TEST_ENV_FILE: envFile };
  const settings = { LEMMING_DOCKER_SOCKET: DOCKER_HOST?.match(/^unix:\/\/(.+)/)?.[1], ...own };
  const lines = Object.entries(settings).filter(([, value]) => value !== undefined);
  // As an editor on Windows saves it.
  writeDurably(envFile, `\uFEFF${lines.map((line) => `${line.join('=')}\r\n`).join('')}`);
  const flags = ['--project-name', `lemming-test-${randomUUID().slice(0, 8)}`, '--env-file', envFile];
  for (const file of files) flags.push('--file', installed(file));
  const compose = async (...args: string[]) =>
    (await promisify(execFile)('docker', ['compose', ...flags, ...args], { env, maxBuffer: Infinity }))
      .stdout;

  return {
    compose,
    /** The ids of a service's containers. */
    containers: async (service: string) => (await compose('ps', '-aq', service)).trim().split('\n'),
    /** The names of the containers that its workers have made, spare ones included. */
    sandboxes: () => containersOf(home),
    async up(...args: string[]) {
      await compose('up', '--no-build', '--detach', ...args);
      const read = () => compose('exec', '-T', 'worker', 'cat', `/var/lib/lemming/${INSTALL_ID}`);
      writeDurably(join(home, INSTALL_ID), await until(() => read().catch(() => sleep(200, ''))));
    },
    async down() {
      await compose('--profile', '*', 'down', '--volumes', '--timeout', '10');
      await removeLeftovers(home);
      rmSync(home, { recursive: true });
    },
  };
}

export interface StackSetting {
  /** The folder of projects. */
  readonly projects: string;
  readonly workers?: number;
  /** What a user would put in .env. */
  readonly env?: Env;
}

export type Stack = Awaited<ReturnType<typeof composeUp>>;

/** Builds and starts compose.yaml on a port of its own. Needs no test runner. Always call `down`. */
export async function composeUp({ projects, workers = 1, env }: StackSetting) {
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const project = composeProject(['compose.yaml', 'test/support/compose.test.yaml'], {
    LEMMING_PROJECTS: projects,
    LEMMING_PORT: `${port}`,
    LEMMING_TUNNEL_METRICS: '',
    ...env,
  });
  const { compose } = project;
  let token = '';

  /** The JSON answer to a call that must succeed. */
  async function call(method: string, path: string, body?: unknown) {
    const response = await fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${token}` },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${text}`);
    return JSON.parse(text);
  }

  /** Waits until that many workers can take jobs. The first one on an engine builds the runner image. */
  async function ready(count: number) {
    await until(async () => {
      const answer = await call('GET', '/api/workers').catch(() => undefined);
      const items: { state: string }[] = answer?.items ?? [];
      return items.filter(({ state }) => state === 'ready').length === count || sleep(200);
    }, IMAGE_BUILD_MS);
  }

  try {
    await compose('build', 'api');
    await project.up('--scale', `worker=${workers}`);
    token = await until(
      async () => (await compose('logs', 'api')).split(`${url}/#token=`)[1]?.split('\n')[0],
    );
    await ready(workers);
  } catch (cause) {
    const logs = await compose('logs', '--tail', '30');
    await project.down();
    throw new Error(`The stack did not start:\n${logs}`, { cause });
  }
  const redisCli = 'REDISCLI_AUTH=$(cat /secrets/redis-password) redis-cli "$@"';
  return {
    ...project,
    port,
    url,
    token,
    call,
    ready,
    redis: (...command: string[]) => compose('exec', '-T', 'redis', 'sh', '-c', redisCli, '-', ...command),
  };
}
