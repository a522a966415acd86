import type { Backend, Place, Progress } from './backend.js';
import { Channel } from './channel/channel.js';
import type { Owner } from './owner.js';
import { ignore } from './settle.js';

interface Spare {
  readonly channel: Promise<Channel | undefined>;
  readonly expiry: NodeJS.Timeout;
}

/**
 * Starts sandboxes, ahead of their jobs where it can. A spare is bound to a checkout, but holds no lease and does
 * not touch it until it gets its one job.
 */
export class Spares {
  private readonly waiting = new Map<string, Spare>();
  private closed = false;

  constructor(
    private readonly backend: Backend,
    private readonly owner: Owner,
    private readonly limits: { readonly most: number; readonly idleMs: number },
  ) {}

  has(checkout: string): boolean {
    return this.waiting.has(checkout);
  }

  /** A spare that fails to start is no fault: the job's own start will name the cause. */
  add(place: Place): void {
    if (this.closed || place.inPlace) return;
    const present = this.waiting.get(place.checkout);
    if (present) return void present.expiry.refresh();
    const [oldest] = this.waiting.keys();
    if (oldest !== undefined && this.waiting.size >= this.limits.most) this.drop(oldest);
    this.waiting.set(place.checkout, {
      channel: this.start(place, ignore).catch(ignore),
      expiry: setTimeout(() => this.drop(place.checkout), this.limits.idleMs).unref(),
    });
  }

  async take(place: Place, progress: Progress): Promise<Channel> {
    const spare = this.remove(place.checkout);
    // The spare may be waiting for an image, whose build this job's log should show.
    if (spare) await this.backend.ready(progress);
    const channel = await spare;
    if (channel?.open) return channel;
    if (channel) this.discard(channel);
    return this.start(place, progress);
  }

  discard(channel: Channel): void {
    channel.close();
    this.backend.release(channel.sandbox.id);
  }

  close(): void {
    this.closed = true;
    for (const checkout of this.waiting.keys()) this.drop(checkout);
  }

  private async start(place: Place, progress: Progress): Promise<Channel> {
    await this.backend.ready(progress);
    return new Channel(await this.backend.start(this.owner.newSandboxId(), place));
  }

  private drop(checkout: string): void {
    void this.remove(checkout)?.then((channel) => channel && this.discard(channel));
  }

  private remove(checkout: string): Spare['channel'] | undefined {
    const spare = this.waiting.get(checkout);
    this.waiting.delete(checkout);
    clearTimeout(spare?.expiry);
    return spare?.channel;
  }
}
