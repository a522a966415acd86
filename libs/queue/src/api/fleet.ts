import type { Settings } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import { type Hello, PROTOCOL } from '../channel/protocol.js';
import type { Job } from '../job.js';
import type { Seat } from './seat.js';

const REMEMBERED_JOBS = 1000;
const NO_WORKER = 'No worker is connected. Start one with `lemming worker` or `docker compose up`.';

export interface WorkerView {
  readonly name: string;
  readonly state: 'ready' | 'draining' | 'unhealthy';
  readonly capacity: number;
  readonly busy: number;
  readonly seen_at: number;
  readonly problem?: string;
}

/** The workers that are connected, and which of them holds the checkouts of lost jobs. */
export class Fleet {
  readonly seats = new Set<Seat>();
  private readonly holders = new Map<string, string>();

  constructor(private readonly sandbox: Settings['sandbox']) {}

  admit(seat: Seat, { protocol, sandbox, home, dropped }: Hello): void {
    if (protocol !== PROTOCOL) {
      throw new Refusal(
        'conflict',
        'This worker and the server are of different versions. Upgrade the older one.',
      );
    }
    // Credentials are chosen for the server's kind of sandbox, and its records name that kind.
    if (sandbox !== this.sandbox) {
      throw new Refusal(
        'conflict',
        `The server's sandbox is "${this.sandbox}" and this worker's is "${sandbox}". Give both the same LEMMING_SANDBOX.`,
      );
    }
    this.seats.add(seat);
    this.remember(home, dropped);
  }

  remember(home: string, lost: readonly string[]): void {
    for (const job of lost) this.holders.set(job, home);
    for (const job of [...this.holders.keys()].slice(0, -REMEMBERED_JOBS)) this.holders.delete(job);
  }

  /** The home whose checkout this job would best go on in. */
  holderOf({ source }: Job): string | undefined {
    const lost = source.kind === 'checkout' ? (source.resumes ?? []) : [];
    return lost.map((job) => this.holders.get(job)).findLast(Boolean);
  }

  withRoom(): Seat[] {
    return [...this.seats].filter((seat) => seat.hasRoom);
  }

  inState(state: Seat['health']['state']): Seat[] {
    return [...this.seats].filter((seat) => seat.health.state === state);
  }

  /** Why no job can start now, or undefined if one can. */
  obstacle(): string | undefined {
    if (this.withRoom().length > 0) return undefined;
    if (this.inState('ready').length > 0)
      return 'Every worker is busy. The job starts as soon as one has room.';
    const [seat] = [...this.inState('preparing'), ...this.inState('broken'), ...this.inState('offline')];
    return seat && 'detail' in seat.health ? `Worker ${seat.name}: ${seat.health.detail}` : NO_WORKER;
  }

  list(): WorkerView[] {
    return [...this.seats].map(({ name, capacity, busy, seenAt, health }) => ({
      name,
      capacity,
      busy,
      seen_at: seenAt,
      ...('detail' in health ? { state: 'unhealthy', problem: health.detail } : { state: health.state }),
    }));
  }
}
