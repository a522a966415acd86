import { randomUUID } from 'node:crypto';
import { messageOf } from '@lemming/base/refusal.js';
import type { Queue } from 'bullmq';
import { type Delivery, queueName } from '../channel/protocol.js';
import { connectRedis, type RedisConnection } from '../channel/redis.js';

/** The API's end of the queue. */
export class Outbox {
  static async open(url: string, workerToken: string, changed: () => void): Promise<Outbox> {
    const [{ Queue }, redis] = await Promise.all([import('bullmq'), connectRedis(url, changed)]);
    const queue = new Queue<Delivery>(queueName(workerToken), {
      connection: redis.client,
      defaultJobOptions: { removeOnComplete: true, removeOnFail: true },
      streams: { events: { maxLen: 100 } },
    });
    // The connection's own `problem` tells of these.
    queue.on('error', () => undefined);
    return new Outbox(queue, redis);
  }

  private constructor(
    private readonly queue: Queue<Delivery>,
    private readonly redis: RedisConnection,
  ) {}

  private refused?: string;

  problem(): string | undefined {
    return this.redis.problem() ?? this.refused;
  }

  /**
   * Sees to it that a delivery of the job waits in Redis, and gives that delivery's id. The `earlier` one is gone
   * if Redis lost its data, or if a worker took it and died before its claim.
   */
  async ensure(job: string, place: number, earlier?: string): Promise<string | undefined> {
    if (this.redis.problem()) return earlier;
    try {
      if (earlier && (await this.queue.getJobState(earlier)) === 'prioritized') return earlier;
      const jobId = `delivery-${randomUUID()}`;
      await this.queue.add('job', { job }, { jobId, priority: place });
      this.refused = undefined;
      return jobId;
    } catch (error) {
      this.refused = `Redis refuses jobs (${messageOf(error)}).`;
      return earlier;
    }
  }

  async close(): Promise<void> {
    this.redis.client.disconnect();
    await this.queue.close();
  }
}
