import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { writeJson } from '@lemming/base/files.js';
import { isRefusal, messageOf, Refusal } from '@lemming/base/refusal.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { Workspace } from '@lemming/workspace/workspace.js';
import { Halt } from '../jobs/halt.js';
import { Journal } from '../jobs/journal.js';
import { elapsed } from '../jobs/run-job.js';
import type { Services } from '../services.js';
import { type Account, rebook } from '../state/account.js';
import type { RunEnd, RunOptions, RunRecord } from '../state/run-record.js';
import { runFiles } from '../state/run-state.js';
import { capReached, costLeft, type Spent, spentOf } from './budget.js';
import { isDiskFull } from './disk.js';
import type { LiveRoadmap } from './live-roadmap.js';
import { type Choice, RunnerPool } from './runner-pool.js';
import { callWebhook, type Report } from './webhook.js';

const RETRY_MS = 500;
const SAVE_DELAY_MS = 40;

/** How the attempts of an `exec`, `chat` or `auto` run differ from a roadmap's. */
export interface Profile {
  /** The agent must give evidence of its confidence. */
  readonly confidence?: boolean;
  /** A task that changes nothing was a question, and needs no check. */
  readonly question?: boolean;
  readonly conversationFile?: string;
  /** Added to each task's prompt. */
  readonly section?: string;
}

export interface RunResult {
  readonly end: RunEnd;
  readonly reason?: string;
}

/** What all attempts of one run share. */
export class Run {
  readonly runners = new RunnerPool(this);
  readonly landing = pLimit(1);
  readonly replanning = pLimit(1);
  /** Every secret that a sandbox of this run could have seen. */
  readonly secrets = new Set<string>();
  /** Absent for `--in-place`, and until there is work to do. */
  workspace: Workspace | undefined;
  prepared = false;
  landings = 0;
  /** The tasks that it has worked on. */
  readonly touched = new Set<string>();
  /** Tasks that cannot go on in this run, though they have not failed, with the end that this gives it. */
  readonly parked = new Map<string, RunResult>();
  /** When a task may be tried again. */
  readonly notBefore = new Map<string, number>();
  /** Set once the run is told to end early. */
  ending: RunResult | undefined;

  private readonly stopper = new AbortController();
  private readonly pauses = new Map<unknown, string>();
  private reports: Promise<unknown> = Promise.resolve();
  private saveTimer: NodeJS.Timeout | undefined;
  private countedAt = elapsed();

  constructor(
    readonly project: Project,
    readonly services: Services,
    readonly record: RunRecord,
    readonly roadmap: LiveRoadmap,
    readonly profile: Profile,
  ) {
    setMaxListeners(0, this.stopper.signal);
  }

  get options(): RunOptions {
    return this.record.options;
  }

  /** How a command that reaches this run's roadmap begins, for the remedies in messages. */
  get lemming(): string {
    return this.project.run === undefined ? 'lemming' : `lemming --run ${this.project.run}`;
  }

  /** Its reason is a `Halt`. */
  get signal(): AbortSignal {
    return this.stopper.signal;
  }

  /** Starts nothing more. With `halt`, running work is saved and ended too. */
  stop(end: RunEnd, reason: string | undefined, halt?: Halt): void {
    this.ending ??= { end, reason };
    if (halt) this.stopper.abort(halt);
  }

  save(): void {
    clearTimeout(this.saveTimer);
    this.saveTimer = undefined;
    this.countTime();
    writeJson(runFiles(this.project).record, this.record);
  }

  /** For what only viewers need: a burst of changes costs one write, and a failed one is made up for by the next. */
  saveSoon(): void {
    this.saveTimer ??= setTimeout(() => {
      try {
        this.save();
      } catch (error) {
        if (!isDiskFull(error)) this.notice(`Could not record the run's state: ${messageOf(error)}`);
      }
    }, SAVE_DELAY_MS);
  }

  /** Lists what a task's attempt is doing, or with no step, that it is done. */
  showStep(task: string, step: Omit<RunRecord['active'][number], 'task'> | undefined): void {
    const others = this.record.active.filter((entry) => entry.task !== task);
    this.record.active = step ? [...others, { task, ...step }].sort((a, b) => a.since - b.since) : others;
    this.saveSoon();
  }

  journal(task: string, attempt: string): Journal {
    const { operator, observe } = this.services;
    const limit = operator.settings.log_limit_mb * 2 ** 20;
    return new Journal(this.project, { task, attempt }, limit, (event) =>
      observe?.({ type: 'activity', task, event }),
    );
  }

  notice(text: string): void {
    this.services.observe?.({ type: 'notice', text });
  }

  /** Tells the operator's webhook, in order, without holding up the work. */
  report(event: Report['event'], message: string, task?: string): void {
    const report = { event, message, task, folder: this.project.folder, run: this.record.id };
    this.reports = this.reports
      .then(() => callWebhook(this.services.operator.settings, report))
      .then((problem) => problem && this.notice(`The webhook was not delivered: ${problem}.`));
  }

  async reported(): Promise<void> {
    await this.reports;
  }

  /** Shows why `who` cannot go on, or with no reason, that it can again. */
  pause(who: unknown, reason: string | undefined): void {
    if (reason === undefined) this.pauses.delete(who);
    else this.pauses.set(who, reason);
    const [paused] = this.pauses.values();
    if (paused === this.record.paused) return;
    this.record.paused = paused;
    this.saveSoon();
    this.notice(paused ? `Paused: ${paused}` : 'Going on.');
    if (paused) this.report('waiting', `Paused: ${paused}`);
  }

  /** Repeats `work` while something that a person must mend stands in its way, and shows the run as paused. */
  async patiently<T>(
    signal: AbortSignal,
    work: (hold: (reason: string) => never) => T | Promise<T>,
  ): Promise<T> {
    const who = {};
    try {
      for (;;) {
        try {
          return await work((reason) => {
            throw new Held(reason);
          });
        } catch (error) {
          if (!(error instanceof Held || isRefusal(error, 'broken-roadmap') || isDiskFull(error)))
            throw error;
          signal.throwIfAborted();
          this.pause(who, messageOf(error));
        }
        await sleep(RETRY_MS, undefined, { signal }).catch(() => signal.throwIfAborted());
      }
    } finally {
      this.pause(who, undefined);
    }
  }

  /** What counts against the run's caps. */
  get spent(): Spent {
    this.countTime();
    const all = spentOf(this.record, this.record.seconds);
    const from = this.record.allowance_from ?? { cost: 0, tokens: 0, seconds: 0 };
    return {
      cost: all.cost - from.cost,
      tokens: all.tokens - from.tokens,
      seconds: all.seconds - from.seconds,
    };
  }

  /** Dollars left under the run's cap, if it has one. */
  costLeft(): number | undefined {
    return costLeft([this.roadmap.last.config.max_run_cost, this.spent.cost]);
  }

  spend(more: Account, less: Account): void {
    Object.assign(this.record, rebook(this.record, more, less));
    this.saveSoon();
    this.enforceCaps();
  }

  enforceCaps(): void {
    const reason = capReached('run', this.roadmap.last.config, this.spent);
    if (reason) this.stop('over-budget', reason, new Halt('over-budget', reason));
  }

  /** Calls that are under way may finish; this one may not start. */
  countCall({ script }: Choice): void {
    if (script) return;
    const { max_calls } = this.options;
    if (
      max_calls !== undefined &&
      this.record.calls - (this.record.allowance_from?.calls ?? 0) >= max_calls
    ) {
      const reason = `Reached the run's cap of ${max_calls} agent calls. The work is saved. Resume the run to go on.`;
      this.stop('over-budget', reason);
      throw new Halt('over-budget', reason);
    }
    this.record.calls++;
  }

  countAddedTasks(count: number): void {
    const cap = this.roadmap.last.config.max_added_tasks;
    if (count > 0 && this.record.added_tasks + count > cap) {
      throw new Refusal(
        'forbidden',
        `Agents may add ${cap} tasks in one run. Put what is left in a progress note.`,
      );
    }
    this.record.added_tasks += count;
  }

  private countTime(): void {
    const at = elapsed();
    this.record.seconds += at - this.countedAt;
    this.countedAt = at;
  }
}

class Held extends Error {}
