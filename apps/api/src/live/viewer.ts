import { setTimeout as sleep } from 'node:timers/promises';
import type { WebSocket } from 'ws';
import { Refusal } from '@lemming/base/refusal.js';
import type { ErrorBody } from '@lemming/commands/errors.js';
import { frame } from './frames.js';

const MOST_SUBSCRIPTIONS = 64;
const MOST_UNSENT_REFUSALS = 256;

/** Gives the frames that bring a viewer from where it is to now, or nearer. */
export type Pull = () => string[] | Promise<string[]>;

/** Starts watching. `wake` says that a pull may give something, and `signal` that the subscription has ended. */
export type Topic = (wake: () => void, signal: AbortSignal) => Pull | Promise<Pull>;

interface Subscribed {
  readonly id: string;
  readonly ended: AbortController;
  readonly topic: Topic;
  pull?: Pull;
}

/**
 * One socket. Nothing is queued for it: a change only marks a subscription as due, and its frames are made when
 * the socket has taken the last ones. So a slow viewer holds one frame, however far behind it is.
 */
export class Viewer {
  private readonly subscriptions = new Map<string, Subscribed>();
  private readonly due = new Set<Subscribed>();
  private sending = false;
  private unsentRefusals = 0;

  /** The first change goes out at once, and those that follow within `paceMs` go together. */
  constructor(
    private readonly socket: WebSocket,
    private readonly paceMs: () => number,
    private readonly describe: (error: unknown) => ErrorBody['error'],
  ) {
    socket.once('close', () => [...this.subscriptions.keys()].forEach((id) => this.unsubscribe(id)));
  }

  subscribe(id: string, topic: Topic): void {
    this.unsubscribe(id);
    if (this.socket.readyState !== this.socket.OPEN) return;
    if (this.subscriptions.size >= MOST_SUBSCRIPTIONS) {
      throw new Refusal(
        'too-large',
        `A socket holds up to ${MOST_SUBSCRIPTIONS} subscriptions. End one first.`,
      );
    }
    const subscription = { id, topic, ended: new AbortController() };
    this.subscriptions.set(id, subscription);
    this.wake(subscription);
  }

  unsubscribe(id: string): void {
    const subscription = this.subscriptions.get(id);
    if (!subscription) return;
    this.subscriptions.delete(id);
    this.due.delete(subscription);
    subscription.ended.abort();
  }

  /** A viewer that keeps asking wrongly and reads no answer is cut off. */
  async refuse(error: unknown, id?: string): Promise<void> {
    if (++this.unsentRefusals > MOST_UNSENT_REFUSALS) return this.socket.terminate();
    await this.send(frame({ event: 'refused', data: { id, ...this.describe(error) } }));
    this.unsentRefusals--;
  }

  private wake(subscription: Subscribed): void {
    this.due.add(subscription);
    if (!this.sending) void this.sendDue();
  }

  private async sendDue(): Promise<void> {
    this.sending = true;
    while (this.due.size > 0) {
      for (const subscription of Array.from(this.due)) {
        if (this.due.delete(subscription)) await this.serve(subscription);
      }
      await sleep(this.paceMs());
    }
    this.sending = false;
  }

  private async serve(subscription: Subscribed): Promise<void> {
    const { id, topic, ended } = subscription;
    try {
      const wake = () => ended.signal.aborted || this.wake(subscription);
      subscription.pull ??= await topic(wake, ended.signal);
      for (const text of await subscription.pull()) {
        if (!ended.signal.aborted) await this.send(text);
      }
    } catch (error) {
      if (ended.signal.aborted) return;
      this.unsubscribe(id);
      await this.refuse(error, id);
    }
  }

  /** Resolves when the system has taken the frame, or the socket has closed. */
  private send(text: string): Promise<unknown> {
    return new Promise((resolve) => this.socket.send(text, resolve));
  }
}
