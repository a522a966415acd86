import { tell } from '../channel/channel.js';
import { FairOrder } from './fair-order.js';
import type { Fleet } from './fleet.js';
import type { Outbox } from './outbox.js';
import type { Ticket } from './ticket.js';

const SWEEP_MS = 1000;
/** How long a job is kept for the worker that has its checkout: enough for that worker to restart. */
const RESERVED_MS = 3000;

interface Waiting {
  readonly ticket: Ticket;
  readonly place: number;
  readonly since: number;
  readonly stop: () => void;
  delivery?: string;
  sending?: boolean;
  offered?: boolean;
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
    const waiting = { ticket, stop, place: this.order.join(job.project), since: performance.now() };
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
    const obstacle = this.outbox.problem() ?? this.fleet.obstacle();
    for (const waiting of this.jobs.values()) {
      void this.deliver(waiting);
      if (!obstacle || obstacle === waiting.told) continue;
      waiting.told = obstacle;
      waiting.ticket.link.notice({ kind: 'progress', text: obstacle });
    }
  }

  private async deliver(waiting: Waiting): Promise<void> {
    const { job } = waiting.ticket;
    const holder = this.fleet.holderOf(job);
    if (holder && performance.now() - waiting.since < RESERVED_MS) {
      const seat = waiting.offered ? undefined : this.fleet.withRoom().find(({ home }) => home === holder);
      if (seat) tell(seat.worker.offer(job.id));
      waiting.offered ||= seat !== undefined;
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
