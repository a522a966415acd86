import { messageOf } from '@lemming/base/refusal.js';
import type { Health } from '../channel/protocol.js';
import type { Executor } from '../job.js';

const FIRST_RETRY_MS = 2000;
const LONGEST_RETRY_MS = 300_000;
const STARTING: Health = { state: 'preparing', detail: 'It is checking its sandbox.' };

/** Whether this worker could run a job. While it cannot, it looks again, less and less often. */
export class SandboxHealth {
  current: Health = STARTING;
  private checking = false;
  private failures = 0;
  private retry?: NodeJS.Timeout;

  constructor(
    private readonly executor: Executor,
    private readonly changed: () => void,
  ) {}

  check(): void {
    if (this.checking) return;
    this.checking = true;
    clearTimeout(this.retry);
    if (this.current.state === 'broken') this.set(STARTING);
    this.executor
      .preflight((detail) => this.set({ state: 'preparing', detail }))
      .finally(() => (this.checking = false))
      .then(
        () => {
          this.failures = 0;
          this.set({ state: 'ready' });
        },
        (error: unknown) => {
          const wait = Math.min(FIRST_RETRY_MS * 2 ** this.failures++, LONGEST_RETRY_MS);
          this.retry = setTimeout(() => this.check(), wait).unref();
          this.set({ state: 'broken', detail: messageOf(error) });
        },
      );
  }

  private set(health: Health): void {
    this.current = health;
    this.changed();
  }
}
