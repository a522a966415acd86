import { tell } from '../channel/channel.js';
import { FairOrder } from './fair-order.js';
import type { Fleet } from './fleet.js';
import type { Outbox } from './outbox.js';
import type { Seat } from './seat.js';
import type { Ticket } from './ticket.js';

const SWEEP_MS = 1000;
const KEPT = 'The job waits for the worker that has its unsaved files.';

interface Waiting {
  readonly ticket: Ticket;
  readonly place: number;
  readonly stop: () => void;
  readonly offered: Set<Seat>;
  delivery?: string;
  sending?: boolean;
  told?: string;
}

/** Jobs that no worker has claimed yet. While there are any, each is delivered again if its delivery went missing. */
export class WaitingJobs {
  private readonly jobs = new Map<string, Waiting>();
  private readonly order = new FairOrder();
  private sweeper?: NodeJS.Timeout;

  constructor(
    private readonly outbox: Outbox,
    private readonly fleet: Fleet,
  ) {}

  add(ticket: Ticket): void {
    const { job, signal } = ticket;
    const stop = (): void => this.remove(job.id)?.ticket.end({ kind: 'stopped' });
    const waiting = { ticket, stop, place: this.order.join(job.project), offered: new Set<Seat>() };
    signal.addEventListener('abort', stop);
    this.jobs.set(job.id, waiting);
    this.sweeper ??= setInterval(() => this.sweep(), SWEEP_MS);
    void this.deliver(waiting);
  }

  claim(id: string): Ticket | undefined {
    const waiting = this.remove(id);
    if (waiting && this.jobs.size > 0) this.order.served(waiting.place);
    return waiting?.ticket;
  }

  /** Workers or Redis have changed, so a job that could not be delivered may now be. */
  advance(): void {
    for (const waiting of this.jobs.values()) if (!waiting.delivery) void this.deliver(waiting);
  }

  stopAll(): void {
    for (const { stop } of this.jobs.values()) stop();
  }

  private sweep(): void {
    const common = this.outbox.problem() ?? this.fleet.obstacle();
    for (const waiting of this.jobs.values()) {
      void this.deliver(waiting);
      const obstacle = this.fleet.keepersOf(waiting.ticket.job) ? KEPT : common;
      if (!obstacle || obstacle === waiting.told) continue;
      waiting.told = obstacle;
      waiting.ticket.link.notice({ kind: 'progress', text: obstacle });
    }
  }

  private async deliver(waiting: Waiting): Promise<void> {
    const { job } = waiting.ticket;
    const keepers = this.fleet.keepersOf(job);
    if (keepers) {
      // A worker that is full gives its next free slot to an offer.
      for (const seat of keepers.filter((keeper) => !waiting.offered.has(keeper))) {
        waiting.offered.add(seat);
        tell(seat.worker.offer(job.id));
      }
    } else if (!waiting.sending) {
      waiting.sending = true;
      waiting.delivery = await this.outbox.ensure(job.id, waiting.place, waiting.delivery);
      waiting.sending = false;
    }
  }

  private remove(id: string): Waiting | undefined {
    const waiting = this.jobs.get(id);
    waiting?.ticket.signal.removeEventListener('abort', waiting.stop);
    this.jobs.delete(id);
    if (this.jobs.size === 0) {
      this.order.reset();
      clearInterval(this.sweeper);
      this.sweeper = undefined;
    }
    return waiting;
  }
}
