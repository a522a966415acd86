import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '@lemming/base/operator.js';
import { isRefusal, messageOf } from '@lemming/base/refusal.js';
import pLimit, { type LimitFunction } from 'p-limit';
import { tell } from '../channel/channel.js';
import { type Health, type Hello, PROTOCOL, queueName } from '../channel/protocol.js';
import { connectRedis, type RedisConnection } from '../channel/redis.js';
import type { Executor } from '../job.js';
import { dial } from './dial.js';
import { Inbox } from './inbox.js';
import { SandboxHealth } from './sandbox-health.js';
import { Session } from './session.js';
import { StatusLog } from './status-log.js';

const REDIAL_MS = 500;

export interface WorkerOptions extends Pick<Settings, 'capacity' | 'sandbox'> {
  readonly name: string;
  readonly home: Hello['home'];
  readonly unsaved: () => Hello['unsaved'];
  readonly apiUrl: string;
  readonly redisUrl: string;
  readonly token: string;
  readonly log: (text: string) => void;
}

/** Takes deliveries while it has room, a working sandbox and the API. */
export class QueueWorker {
  private readonly slots: LimitFunction;
  private readonly sandbox: SandboxHealth;
  private readonly work = new Set<Promise<void>>();
  private readonly status: StatusLog;
  private redis?: RedisConnection;
  private inbox?: Inbox;
  private session?: Session;
  private draining = false;

  constructor(
    private readonly options: WorkerOptions,
    private readonly executor: Executor,
  ) {
    this.status = new StatusLog(options.log);
    this.slots = pLimit(options.capacity);
    this.sandbox = new SandboxHealth(executor, () => this.update());
  }

  get connected(): boolean {
    return this.session !== undefined;
  }

  /** Resolves once it has drained. It outlasts the API and Redis being away, and rejects only if the API refuses it. */
  async run(): Promise<void> {
    const { redisUrl, token, capacity } = this.options;
    this.redis = await connectRedis(redisUrl, () => this.update());
    this.inbox = new Inbox(queueName(token), this.redis, capacity, (id) => this.take(id));
    this.sandbox.check();
    try {
      while (!this.draining) {
        await this.attend().catch(async (error: unknown) => {
          if (isRefusal(error) && error.code !== 'unavailable') throw error;
          this.status.passing(messageOf(error));
          await sleep(REDIAL_MS);
        });
      }
    } finally {
      await Promise.all(this.work);
      this.redis.client.disconnect();
    }
  }

  /** Takes no more jobs, and lets the running ones finish. A second call stops those, with their work saved. */
  drain(): void {
    if (this.draining) this.session?.handBack();
    this.draining = true;
    this.update();
  }

  private async attend(): Promise<void> {
    const { apiUrl, token, name, home, capacity, sandbox } = this.options;
    const session = new Session(await dial(apiUrl, token), this.executor, {
      offer: (id) => void this.take(id),
      recheck: () => this.sandbox.check(),
    });
    try {
      // A checkout is free to go on in only once the job that was dropped in it has stopped.
      await Promise.all(this.work);
      this.session = session;
      await session.api.hello({
        protocol: PROTOCOL,
        name,
        home,
        capacity,
        sandbox,
        health: this.health(),
        unsaved: this.options.unsaved(),
      });
      this.update();
      await session.closed;
    } finally {
      session.close();
      this.session = undefined;
      this.update();
    }
  }

  private health(): Health {
    if (this.draining) return { state: 'draining' };
    const detail = this.redis?.problem();
    return detail && this.sandbox.current.state === 'ready'
      ? { state: 'offline', detail }
      : this.sandbox.current;
  }

  private update(): void {
    const { session } = this;
    const health = this.health();
    this.inbox?.setOpen(session !== undefined && health.state === 'ready');
    if (!session) return;
    tell(session.api.health(health));
    if (!('detail' in health)) this.status.lasting(`The worker is ${health.state}.`);
    else this.status[health.state === 'broken' ? 'lasting' : 'passing'](health.detail);
    if (this.draining && this.work.size === 0) session.close();
  }

  private take(id: string): Promise<void> {
    const work = this.slots(async () => {
      const result = this.draining ? undefined : await this.session?.run(id);
      if (result) this.options.log(`Job ${id} ended: ${result.kind}.`);
      if (result?.kind === 'cannot-start' || result?.kind === 'lost') this.sandbox.check();
    }).finally(() => {
      this.work.delete(work);
      if (this.draining) this.update();
    });
    this.work.add(work);
    return work;
  }
}
