import { LRUCache } from 'lru-cache';
import type { Job } from '../job.js';
import type { Seat } from './seat.js';

const REMEMBERED = 10_000;
/** From a worker's last sign of life. A restart takes less, and a frozen worker is given up only after more. */
const GRACE_MS = 7000;

/** Which workers have the checkouts of lost jobs, and with them the files written since the last checkpoint. */
export class Holders {
  private readonly homeOfJob = new LRUCache<string, string>({ max: REMEMBERED });
  private readonly lastHeard = new LRUCache<string, number>({ max: REMEMBERED });
  private readonly openedAt = performance.now();

  note(home: string, jobs: readonly string[]): void {
    for (const job of jobs) this.homeOfJob.set(job, home);
  }

  left({ home, heardAt }: Pick<Seat, 'home' | 'heardAt'>): void {
    this.lastHeard.set(home, heardAt);
  }

  /** The workers that a job is kept for, which are none while its own may be restarting. Undefined if any will do. */
  keepers<S extends Pick<Seat, 'home' | 'health'>>({ source }: Job, seats: Iterable<S>): S[] | undefined {
    if (source.kind !== 'checkout' || !source.resumes?.length) return undefined;
    const holder = source.resumes.map((job) => this.homeOfJob.get(job)).findLast(Boolean);
    const able = [...seats].filter(
      ({ home, health }) => home === holder && health.state !== 'draining' && health.state !== 'broken',
    );
    // After this server's own restart, the holder may not have called yet.
    const heardAt = (holder && this.lastHeard.get(holder)) || this.openedAt;
    return able.length > 0 || performance.now() - heardAt < GRACE_MS ? able : undefined;
  }
}
