import { Refusal } from '@lemming/base/refusal.js';
import type { WebSocket } from 'ws';
import { openChannel, type Peer, SILENT_BEATS, tell } from '../channel/channel.js';
import { borrow, LentStreams } from '../channel/lent-streams.js';
import type { ApiSide, Health, Hello, WorkerSide } from '../channel/protocol.js';
import type { Job, JobLink, JobResult } from '../job.js';
import type { Ticket } from './ticket.js';

export interface SeatOwner {
  /** Throws to turn the worker away. */
  admit(seat: Seat, hello: Hello): void;
  claim(seat: Seat, job: string): Ticket | undefined;
  /** Its health or its load has changed. */
  changed(): void;
  left(seat: Seat): void;
}

interface Running {
  readonly ticket: Ticket;
  readonly calls: Set<Promise<unknown>>;
  readonly abort: () => void;
}

/** The API's end of one worker's socket. */
export class Seat {
  name = '';
  home = '';
  capacity = 0;
  health: Health = { state: 'preparing', detail: 'It is connecting.' };
  heardAt = performance.now();
  readonly worker: Peer<WorkerSide>;
  private readonly running = new Map<string, Running>();
  private readonly streams = new LentStreams();

  constructor(
    private readonly socket: WebSocket,
    private readonly owner: SeatOwner,
  ) {
    this.worker = openChannel<WorkerSide>(socket, this.calls(), SILENT_BEATS.api);
    socket.on('pong', () => (this.heardAt = performance.now()));
    socket.once('close', () => {
      owner.left(this);
      for (const id of this.running.keys())
        this.end(id, { kind: 'lost', message: `The worker ${this.name} stopped answering.` });
    });
  }

  get busy(): number {
    return this.running.size;
  }

  get hasRoom(): boolean {
    return this.health.state === 'ready' && this.busy < this.capacity;
  }

  close(): void {
    this.socket.terminate();
  }

  private calls(): ApiSide {
    return {
      hello: (hello) => {
        this.owner.admit(this, hello);
        ({ name: this.name, home: this.home, capacity: this.capacity, health: this.health } = hello);
        this.owner.changed();
      },
      health: (health) => {
        this.health = health;
        this.owner.changed();
      },
      claim: (id) => this.claim(id),
      bundle: (id, have) =>
        this.through(id, async (link) => {
          const bundle = await link.bundle(have);
          return bundle && this.streams.lend(id, bundle);
        }),
      save: (id, { job, commit, stream }) =>
        this.through(id, (link) =>
          link.save({ job, commit, bundle: borrow(() => this.worker.read(stream)) }),
        ),
      output: (id, stream, chunk) => this.through(id, (link) => link.output(stream, chunk)),
      api: (id, request) => this.through(id, (link) => link.api(request)),
      notice: (id, notice) => this.through(id, async (link) => link.notice(notice)),
      finish: (id, result) => this.end(id, result),
      read: (stream) => this.streams.read(stream),
    };
  }

  private claim(id: string): Job | undefined {
    const ticket = this.name && !this.worker.$closed ? this.owner.claim(this, id) : undefined;
    if (!ticket) return undefined;
    const abort = (): void => tell(this.worker.abort(id));
    ticket.signal.addEventListener('abort', abort);
    this.running.set(id, { ticket, calls: new Set(), abort });
    this.owner.changed();
    return ticket.job;
  }

  private async through<T>(id: string, call: (link: JobLink) => Promise<T>): Promise<T> {
    const running = this.running.get(id);
    if (!running) throw new Refusal('conflict', `The job ${id} does not run on this worker.`);
    const pending = call(running.ticket.link);
    running.calls.add(pending);
    return pending.finally(() => running.calls.delete(pending));
  }

  /** The result waits for calls that are under way, so that the loop sees nothing of a job after its end. */
  private end(id: string, result: JobResult): void {
    const running = this.running.get(id);
    if (!running) return;
    this.running.delete(id);
    running.ticket.signal.removeEventListener('abort', running.abort);
    void Promise.allSettled(running.calls).then(() => {
      this.streams.recall(id);
      running.ticket.end(result);
    });
    this.owner.changed();
  }
}
