import { redact } from '@lemming/base/redact.js';
import { isRefusal, messageOf } from '@lemming/base/refusal.js';
import type { Executor, Job, JobLink, JobResult, Pool } from '@lemming/queue/job.js';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Progress } from './backend.js';
import type { Owner } from './owner.js';
import { runJob, type Workshop } from './run-job.js';
import { ignore } from './settle.js';
import { sweep } from './sweep.js';

const SWEEP_MS = 10 * 60_000;

export class SandboxExecutor implements Executor {
  private readonly limit: LimitFunction;
  private readonly running = new Map<Promise<JobResult>, AbortController>();
  private readonly sweeper: NodeJS.Timeout;
  private closed = false;

  constructor(
    private readonly workshop: Workshop,
    private readonly owner: Owner,
  ) {
    const { backend, checkouts, settings } = workshop;
    this.limit = pLimit(settings.capacity);
    const clean = (): void => void sweep(backend, this.owner, checkouts, settings.keep_days).catch(ignore);
    this.sweeper = setInterval(clean, SWEEP_MS).unref();
    clean();
  }

  async run(job: Job, link: JobLink, signal: AbortSignal): Promise<JobResult> {
    if (signal.aborted || this.closed) return { kind: 'stopped' };
    const stopper = new AbortController();
    const stop = (): void => stopper.abort();
    signal.addEventListener('abort', stop);
    const result = this.whenThereIsRoom(job, link, stopper.signal);
    this.running.set(result, stopper);
    try {
      return await result;
    } finally {
      signal.removeEventListener('abort', stop);
      this.running.delete(result);
    }
  }

  warm(project: string, pool: Pool): void {
    if (this.closed) return;
    const { checkouts, spares } = this.workshop;
    try {
      // A checkout that is in use already has the sandbox for its next job on the way.
      if (checkouts.of(project, pool).some(({ name }) => spares.has(name))) return;
      const lease = checkouts.lease(project, pool, [], () => false);
      if (lease.record.usedAt === 0) lease.touch();
      lease.release();
      spares.add({ checkout: lease.name, pool });
    } catch {
      // It was only a hint, and the job itself will name the cause.
    }
  }

  preflight(progress: Progress): Promise<void> {
    return this.workshop.backend.prepare(progress);
  }

  async close(): Promise<void> {
    this.closed = true;
    clearInterval(this.sweeper);
    for (const stopper of this.running.values()) stopper.abort();
    await Promise.all(this.running.keys());
    this.workshop.spares.close();
    await this.workshop.backend.close();
    this.owner.release();
  }

  private whenThereIsRoom(job: Job, link: JobLink, signal: AbortSignal): Promise<JobResult> {
    const failed = (error: unknown): JobResult => {
      if (signal.aborted) return { kind: 'stopped' };
      return {
        kind: isRefusal(error) ? 'cannot-start' : 'lost',
        message: redact(messageOf(error), job.secrets),
      };
    };
    return new Promise((resolve) => {
      const leaveQueue = (): void => resolve({ kind: 'stopped' });
      signal.addEventListener('abort', leaveQueue);
      void this.limit(async () => {
        signal.removeEventListener('abort', leaveQueue);
        if (!signal.aborted) resolve(await runJob(this.workshop, job, link, signal).catch(failed));
      });
    });
  }
}
