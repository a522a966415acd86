import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Log } from '@lemming/base/log.js';
import type { Operator } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import { keptSecret, workerToken } from '@lemming/queue/worker-token.js';
import type { WorkerOptions } from '@lemming/queue/worker/queue-worker.js';
import { unsavedJobs } from '@lemming/sandbox/executor.js';

export const OPTIONS = Symbol('options');

export interface Options extends WorkerOptions {
  /** A loopback port that answers 200 while the worker is connected to the API. */
  readonly healthPort?: number;
}

export async function readOptions(operator: Operator, log: Log): Promise<Options> {
  const read = (name: string): string | undefined => operator.env[name]?.trim() || undefined;
  const redisUrl = read('REDIS_URL');
  if (!redisUrl)
    throw new Refusal('unavailable', 'A worker needs Redis. Set REDIS_URL to the one that the server uses.');
  const apiUrl = read('LEMMING_URL') ?? 'http://127.0.0.1:8999';
  if (!/^https?:\/\//i.test(apiUrl) || !URL.canParse(apiUrl)) {
    throw new Refusal(
      'invalid',
      'LEMMING_URL is not an http or https address. Write it like http://HOST:8999.',
    );
  }
  const healthPort = read('LEMMING_HEALTH_PORT');
  if (healthPort && !(/^\d+$/.test(healthPort) && Number(healthPort) < 65_536)) {
    throw new Refusal('invalid', 'LEMMING_HEALTH_PORT is not a port. Use a number up to 65535.');
  }
  return {
    apiUrl,
    redisUrl,
    token: await workerToken(operator),
    name: read('LEMMING_WORKER_NAME') ?? `${hostname()}-${process.pid}`,
    home: await keptSecret(join(operator.home, 'worker', 'id')),
    unsaved: () => unsavedJobs(operator),
    capacity: operator.settings.capacity,
    sandbox: operator.settings.sandbox,
    healthPort: healthPort ? Number(healthPort) : undefined,
    log: (text) => log.info(text),
  };
}
