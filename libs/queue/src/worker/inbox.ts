import { Worker } from 'bullmq';
import type { Delivery } from '../channel/protocol.js';
import type { RedisConnection } from '../channel/redis.js';

/** BullMQ's own pause after a failed read is 15 s. */
const RETRY_MS = 500;

/** A worker's end of the queue. */
export class Inbox {
  private reader?: Worker<Delivery>;

  constructor(
    private readonly queue: string,
    private readonly redis: RedisConnection,
    private readonly capacity: number,
    private readonly take: (job: string) => Promise<void>,
  ) {}

  /** Closing leaves running jobs alone. BullMQ may deliver them again, which their claim makes harmless. */
  setOpen(open: boolean): void {
    if (open && !this.reader) {
      this.reader = new Worker<Delivery>(this.queue, ({ data }) => this.take(data.job), {
        connection: this.redis.client,
        concurrency: this.capacity,
        runRetryDelay: RETRY_MS,
      });
      // A flush makes it fail to renew and to finish its deliveries, and neither matters.
      this.reader.on('error', () => undefined);
    } else if (!open) {
      void this.reader?.close(true);
      this.reader = undefined;
    }
  }
}
