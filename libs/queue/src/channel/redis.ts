import { messageOf, Refusal } from '@lemming/base/refusal.js';
import type { Redis } from 'ioredis';

export interface RedisConnection {
  readonly client: Redis;
  /** Why it cannot be used now, or undefined if it can. */
  problem(): string | undefined;
}

/** It reconnects for as long as it is open. The library is loaded here, so that a server without Redis never loads it. */
export async function connectRedis(url: string, changed: () => void): Promise<RedisConnection> {
  if (!URL.canParse(url) || !/^rediss?:$/.test(new URL(url).protocol)) {
    throw new Refusal(
      'invalid',
      'REDIS_URL is not a Redis address. Write it like redis://:PASSWORD@HOST:6379.',
    );
  }
  const { Redis } = await import('ioredis');
  // BullMQ requires that commands wait for a connection, without limit.
  const client = new Redis(url, {
    maxRetriesPerRequest: null,
    retryStrategy: (times) => Math.min(times * 100, 2000),
  });
  let cause = 'not connected yet';
  client.on('error', (error: Error & { code?: string }) => {
    cause = messageOf(error) || (error.code ?? cause);
  });
  client.on('ready', () => (cause = 'the connection was closed'));
  client.on('ready', changed).on('close', changed);
  return {
    client,
    problem: () =>
      client.status === 'ready'
        ? undefined
        : `Redis at ${new URL(url).host} does not answer (${cause}). Check REDIS_URL.`,
  };
}
