import { messageOf } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import { readyTasks } from '@lemming/roadmap/graph.js';
import type { Roadmap, Task } from '@lemming/roadmap/schema.js';
import { Attempt } from '../attempt/attempt.js';
import { beginAttempt } from '../attempt/begin.js';
import { conduct } from '../attempt/conduct.js';
import { failedChecks } from '../attempt/outcome.js';
import { replan } from '../attempt/replan.js';
import { Halt } from '../jobs/halt.js';
import { readAttempts } from '../state/task-files.js';
import { costShare } from './budget.js';
import { diskProblem, isDiskFull } from './disk.js';
import { recoverTask } from './recover.js';
import type { Run } from './run.js';

const TICK_MS = 250;

/** Starts each task as soon as it is ready and there is a place for it, until nothing more can start. */
export class Scheduler {
  /** Why a pending task cannot start in this run. */
  readonly unavailable = new Map<string, string>();
  private readonly running = new Map<string, Attempt>();
  private woken = false;
  private wakeUp: (() => void) | undefined;
  private fault: { error: unknown } | undefined;

  constructor(private readonly run: Run) {}

  async runToEnd(): Promise<void> {
    const { run } = this;
    const done = new AbortController();
    let waiting = false;
    run.project.store.watch(() => this.wake(), done.signal);
    run.signal.addEventListener('abort', () => this.wake(), { signal: done.signal });
    const ticker = setInterval(() => {
      for (const attempt of this.running.values()) attempt.tick();
      if (waiting) this.wake();
    }, TICK_MS);
    try {
      for (;;) {
        this.woken = false;
        waiting = await this.look().catch(
          (error: unknown) => (isDiskFull(error) && !run.ending) || this.fail(error),
        );
        if (!this.woken && !waiting && this.running.size === 0) break;
        if (!this.woken) await new Promise<void>((resolve) => (this.wakeUp = resolve));
      }
    } finally {
      clearInterval(ticker);
      done.abort();
      run.pause(this, undefined);
    }
    if (this.fault) throw this.fault.error;
  }

  private wake(): void {
    this.woken = true;
    this.wakeUp?.();
  }

  /** A fault of our own ends the run, but only after the other attempts have saved their work. */
  private fail(error: unknown): false {
    if (error instanceof Halt) return false;
    this.fault ??= { error };
    this.run.stop('setup-problem', messageOf(error), new Halt('interrupted', 'The run ended on a fault.'));
    return false;
  }

  /** One look at the roadmap. True if a task waits for something that no event will announce. */
  private async look(): Promise<boolean> {
    const { run } = this;
    const watched = [...this.running.values()];
    const roadmap = await run.roadmap.readOrLast();
    if (!run.roadmap.problem) for (const attempt of watched) attempt.follow(roadmap);
    if (run.ending) return false;
    if (run.roadmap.problem) {
      run.pause(this, run.roadmap.problem);
      return true;
    }
    // What an attempt wrote while the file was being read may be missing from it.
    if (watched.some((attempt) => !this.running.has(attempt.task.id))) return false;

    const strays = roadmap.tasks.filter(
      ({ id, status }) => status === 'in_progress' && !this.running.has(id),
    );
    for (const task of strays) await run.patiently(run.signal, () => recoverTask(run, task));
    if (strays.length > 0) {
      this.wake();
      return false;
    }
    this.resumeRoadmapHooks(roadmap);
    return this.startReady(roadmap);
  }

  private resumeRoadmapHooks(roadmap: Roadmap): void {
    const { run } = this;
    for (const entry of run.record.active.filter(
      ({ task }) => !this.running.has(task) && !run.parked.has(task),
    )) {
      const task = roadmap.tasks.find(({ id }) => id === entry.task);
      const record = readAttempts(run.project, entry.task).find(({ id }) => id === entry.attempt);
      if (task && record?.step === 'replan') this.track(new Attempt(run, task, record, []), replan);
      else run.showStep(entry.task, undefined);
    }
  }

  private async startReady(roadmap: Roadmap): Promise<boolean> {
    const { run } = this;
    const places = run.options.in_place ? 1 : (run.options.parallel ?? roadmap.config.parallel);
    if (this.running.size >= places) return false;
    const ready = readyTasks(roadmap, {
      failed: new Set(run.record.failed),
      keepGoing: run.options.keep_going ?? false,
      settling: new Set([...this.running.keys(), ...run.record.active.map(({ task }) => task)]),
    }).filter(({ id }) => !this.running.has(id) && !run.parked.has(id));
    const hold =
      ready.length === 0
        ? undefined
        : (diskProblem([run.project.stateDir, run.project.folder]) ?? (await run.workspace?.hold()));
    run.pause(this, hold);
    if (hold) return true;

    let waiting = false;
    this.unavailable.clear();
    let unstarted = ready.length;
    for (const task of ready) {
      if (this.running.size >= places || run.ending) break;
      const share = this.shareAmong(Math.min(places - this.running.size, unstarted));
      if (share === 'waiting') return true;
      const result = await this.start(task, share);
      if (result === 'waiting') waiting = true;
      else unstarted--;
    }
    return waiting;
  }

  private shareAmong(starting: number): number | 'waiting' | undefined {
    const left = this.run.costLeft();
    if (left === undefined) return undefined;
    const held = [...this.running.values()].map((attempt) => attempt.unspentShare);
    return costShare(left, held, starting);
  }

  private async start(task: Task, share: number | undefined): Promise<'waiting' | undefined> {
    const { run } = this;
    if ((run.notBefore.get(task.id) ?? 0) > now()) return 'waiting';
    const history = readAttempts(run.project, task.id);
    const runner = await run.runners.pick(task, failedChecks(history));
    if (runner.kind === 'waiting') return 'waiting';
    if (runner.kind === 'unavailable') return void this.unavailable.set(task.id, runner.reason);
    const release = run.runners.occupy(runner.choice);
    const attempt = await beginAttempt(run, task, runner.choice, history).catch((error: unknown) => {
      release();
      throw error;
    });
    if (!attempt) {
      release();
      return 'waiting';
    }
    attempt.share = share;
    return this.track(attempt, () => conduct(attempt, runner.choice, release));
  }

  private track(attempt: Attempt, work: (attempt: Attempt) => Promise<void>): undefined {
    this.running.set(attempt.task.id, attempt);
    void work(attempt)
      .catch((error: unknown) => this.fail(error))
      .finally(() => {
        attempt.close();
        this.running.delete(attempt.task.id);
        this.wake();
      });
  }
}
