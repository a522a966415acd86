import type { Settings } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import { type Hello, PROTOCOL } from '../channel/protocol.js';
import type { Job } from '../job.js';
import { Holders } from './holders.js';
import type { Seat } from './seat.js';

const NO_WORKER = 'No worker is connected. Start one with `lemming worker` or `docker compose up`.';

export interface WorkerView {
  readonly name: string;
  readonly state: 'ready' | 'draining' | 'unhealthy';
  readonly capacity: number;
  readonly busy: number;
  readonly seen_at: number;
  readonly problem?: string;
}

/** The workers that are connected. */
export class Fleet {
  readonly seats = new Set<Seat>();
  readonly holders = new Holders();

  constructor(private readonly sandbox: Settings['sandbox']) {}

  admit(seat: Seat, { protocol, sandbox, home, unsaved }: Hello): void {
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
    this.holders.note(home, unsaved);
  }

  dismiss(seat: Seat): void {
    if (this.seats.delete(seat)) this.holders.left(seat);
  }

  keepersOf(job: Job): Seat[] | undefined {
    return this.holders.keepers(job, this.seats);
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
    return [...this.seats].map(({ name, capacity, busy, heardAt, health }) => ({
      name,
      capacity,
      busy,
      seen_at: now() - (performance.now() - heardAt) / 1000,
      ...('detail' in health ? { state: 'unhealthy', problem: health.detail } : { state: health.state }),
    }));
  }
}
