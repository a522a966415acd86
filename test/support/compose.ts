import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { writeDurably } from '@lemming/base/files.js';
import { installed } from '@lemming/base/install.js';
import { containersOf, docker, removeLeftovers } from './engine.js';
import { freePort } from './redis.js';

import { until } from './until.js';

const INSTALL_ID = 'sandboxes/docker/install-id';

/** The address at which containers reach this machine. A server that listens there is out of other machines' reach. */
export function hostAddress() {
  return docker('network', 'inspect', 'bridge', '--format', '{{(index .IPAM.Config 0).Gateway}}');
}

export interface StackSetting {
  /** The folder of projects. */
  readonly projects: string;
  readonly workers?: number;
  /** What a user would put in .env. */
  readonly env?: Readonly<Record<string, string>>;
}

export type Stack = Awaited<ReturnType<typeof composeUp>>;

/** Builds and starts compose.yaml under a name and a port of its own. Needs no test runner. Always call `down`. */
export async function composeUp({ projects, workers = 1, env: own }: StackSetting) {
  const { PATH, HOME, DOCKER_HOST, DOCKER_CONFIG, LEMMING_BUILD_NETWORK } = process.env;
  const port = await freePort();
  const name = `lemming-test-${randomUUID().slice(0, 8)}`;
  const env = {
    ...{ PATH, HOME, DOCKER_HOST, DOCKER_CONFIG, LEMMING_BUILD_NETWORK },
    LEMMING_DOCKER_SOCKET: DOCKER_HOST?.match(/^unix:\/\/(.+)/)?.[1],
    LEMMING_PROJECTS: projects,
    LEMMING_PORT: `${port}`,
    LEMMING_TUNNEL_METRICS: '',
    ...own,
  };
  // The override leaves out the .env of whoever runs the tests, which may hold real keys.
  const files = ['-f', installed('compose.yaml'), '-f', installed('test', 'support', 'compose.test.yaml')];

  async function compose(...args: string[]) {
    const all = ['compose', '--project-name', name, '--env-file', '/dev/null', ...files, ...args];
    return (await promisify(execFile)('docker', all, { env, maxBuffer: Infinity })).stdout;
  }

  // Holds a copy of the workers' install id, by which their containers and volumes are found.
  const home = mkdtempSync(join(tmpdir(), 'lemming-stack-'));
  async function down() {
    await compose('down', '--volumes', '--timeout', '10');
    await removeLeftovers(home);
    rmSync(home, { recursive: true });
  }

  try {
    await compose('build', 'api');
    await compose('up', '--no-build', '--wait', '--scale', `worker=${workers}`);
    writeDurably(
      join(home, INSTALL_ID),
      await compose('exec', '-T', 'worker', 'cat', `/var/lib/lemming/${INSTALL_ID}`),
    );
    const [, url = '', token = ''] = await until(async () =>
      /(http:\S+?)\/?#token=(\S+)/.exec(await compose('logs', 'api')),
    );
    return {
      url,
      token,
      compose,
      down,
      /** The JSON answer to a call that must succeed. */
      async call(method: string, path: string, body?: unknown) {
        const response = await fetch(url + path, {
          method,
          headers: { authorization: `Bearer ${token}` },
          body: JSON.stringify(body),
        });
        const text = await response.text();
        if (!response.ok) throw new Error(`${method} ${path} gave ${response.status}: ${text}`);
        return JSON.parse(text);
      },
      /** The ids of a service's containers. */
      containers: async (service: 'api' | 'worker' | 'redis') =>
        (await compose('ps', '-aq', service)).trim().split('\n'),
      /** The names of the containers that its workers have made, spare ones included. */
      sandboxes: () => containersOf(home),
    };
  } catch (cause) {
    const logs = await compose('logs', '--tail', '30');
    await down();
    throw new Error(`The stack did not start:\n${logs}`, { cause });
  }
}
