import { EventEmitter, once } from 'node:events';
import type { Settings } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import type { WebSocket } from 'ws';
import { tell } from '../channel/channel.js';
import type { Executor, Job, JobLink, JobResult, Pool } from '../job.js';
import { Fleet, type WorkerView } from './fleet.js';
import { Outbox } from './outbox.js';
import { Seat } from './seat.js';
import { WaitingJobs } from './waiting-jobs.js';

export interface QueueOptions {
  readonly redisUrl: string;
  readonly workerToken: string;
  readonly sandbox: Settings['sandbox'];
}

/** Runs jobs on workers. Which jobs wait and which run is known here alone: Redis only tells a worker what to claim. */
export class QueueExecutor implements Executor {
  static async open({ redisUrl, workerToken, sandbox }: QueueOptions): Promise<QueueExecutor> {
    const changes = new EventEmitter().setMaxListeners(0);
    const outbox = await Outbox.open(redisUrl, workerToken, () => changes.emit('change'));
    return new QueueExecutor(outbox, new Fleet(sandbox), changes);
  }

  private readonly waiting: WaitingJobs;
  private closed = false;

  private constructor(
    private readonly outbox: Outbox,
    private readonly fleet: Fleet,
    private readonly changes: EventEmitter,
  ) {
    this.waiting = new WaitingJobs(outbox, fleet);
    changes.on('change', () => this.waiting.advance());
  }

  /** Takes the socket of a worker that has shown its credential. */
  accept(socket: WebSocket): void {
    if (this.closed) return socket.terminate();
    new Seat(socket, {
      admit: (seat, hello) => this.fleet.admit(seat, hello),
      claim: (seat, id) => {
        const ticket = this.waiting.claim(id);
        if (ticket?.job.saves) this.fleet.holders.note(seat.home, [id]);
        return ticket;
      },
      changed: () => this.changes.emit('change'),
      left: (seat) => {
        this.fleet.dismiss(seat);
        this.changes.emit('change');
      },
    });
  }

  workers(): WorkerView[] {
    return this.fleet.list();
  }

  /** Why no job could run now. Workers that are only busy are no problem. */
  problem(): string | undefined {
    return (
      this.outbox.problem() ?? (this.fleet.inState('ready').length > 0 ? undefined : this.fleet.obstacle())
    );
  }

  async run(job: Job, link: JobLink, signal: AbortSignal): Promise<JobResult> {
    if (signal.aborted || this.closed) return { kind: 'stopped' };
    if (job.source.kind === 'in-place') {
      const message =
        'Workers do not have the project folder, so --in-place needs a server without REDIS_URL.';
      return { kind: 'cannot-start', message };
    }
    return new Promise((end) => this.waiting.add({ job, link, signal, end }));
  }

  /** Any worker with room may be the one that gets the job. */
  warm(project: string, pool: Pool): void {
    for (const seat of this.fleet.withRoom()) tell(seat.worker.warm(project, pool));
  }

  /** Passes while no worker is up, since jobs can wait for one. It fails only if all that are up need mending. */
  async preflight(progress: (text: string) => void): Promise<void> {
    const { fleet } = this;
    const noneReady = (): boolean => fleet.inState('ready').length === 0;
    if (noneReady()) await Promise.allSettled(fleet.inState('broken').map((seat) => seat.worker.recheck()));
    for (
      let said = '';
      noneReady() && fleet.inState('preparing').length > 0;
      await once(this.changes, 'change')
    ) {
      const text = fleet.obstacle() ?? said;
      if (text !== said) progress((said = text));
    }
    const broken = noneReady() && fleet.inState('broken').length > 0 ? fleet.obstacle() : undefined;
    if (broken) throw new Refusal('unavailable', broken);
    const problem = this.problem();
    if (problem) progress(problem);
  }

  async close(): Promise<void> {
    this.closed = true;
    this.waiting.stopAll();
    for (const seat of this.fleet.seats) seat.close();
    await this.outbox.close();
  }
}
