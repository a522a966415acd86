import { existsSync } from 'node:fs';
import { isRefusal, messageOf, Refusal } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import type { Config, Roadmap, Task } from '@lemming/roadmap/schema.js';
import { addProgress } from '@lemming/roadmap/transitions.js';
import { hooksFor } from '../hooks/discover.js';
import type { Hook } from '../hooks/hook.js';
import { Halt } from '../jobs/halt.js';
import type { Journal } from '../jobs/journal.js';
import { elapsed } from '../jobs/run-job.js';
import type { Stage } from '../jobs/stage.js';
import { capReached, costLeft, spentOf } from '../loop/budget.js';
import type { Run } from '../loop/run.js';
import { type Account, rebook, sumAccounts } from '../state/account.js';
import type { AttemptRecord } from '../state/attempt-record.js';
import { taskFiles, writeAttempt } from '../state/task-files.js';
import { currentSeries, failedByPerson, holds, secondsOf } from './outcome.js';

/** Characters of notes from one attempt, so that an agent cannot push the roadmap past its size limit. */
const NOTE_ROOM = 200_000;
/** The most spending, in seconds, that a crash can take off a task's account. */
const UNSAVED_SPENDING = 3;

/** One try at a task: its record, its logs, and its hold on the task. The steps that it takes are beside this file. */
export class Attempt implements Stage {
  readonly journal: Journal;
  /** As it stood when the attempt began. Later edits apply to later attempts. */
  readonly config: Config;
  /** Commands that the agent ran, for the project's memory. */
  readonly commands: string[] = [];
  /** The output of the last tool call that failed, for the same. */
  lastError: string | undefined;
  /** Memories that its prompt held. */
  recalled: string[] = [];
  /** Its part of the run's cost cap, in dollars. */
  share: number | undefined;

  private readonly halter = new AbortController();
  private readonly personsWord = new AbortController();
  private readonly followRun = (): void => this.halter.abort(this.run.signal.reason);
  private foundHooks: Hook[] | undefined;
  private noteRoom = NOTE_ROOM;
  private takenAway = false;
  private unsavedSince: number | undefined;

  constructor(
    readonly run: Run,
    readonly task: Task,
    readonly record: AttemptRecord,
    /** The task's earlier attempts, oldest first. */
    readonly history: readonly AttemptRecord[],
  ) {
    const { config } = run.roadmap.last;
    this.config = {
      ...config,
      check: task.check ?? config.check,
      retries: run.options.retries ?? config.retries,
    };
    this.journal = run.journal(task.id, record.id);
    run.touched.add(task.id);
    if (run.signal.aborted) this.followRun();
    run.signal.addEventListener('abort', this.followRun);
  }

  get taskId(): string {
    return this.task.id;
  }

  get signal(): AbortSignal {
    return this.halter.signal;
  }

  /** Aborts when a person asks for the task's completion. */
  get completedByPerson(): AbortSignal {
    return this.personsWord.signal;
  }

  /** The task as it is now, with the notes of this attempt. */
  get current(): Task {
    return this.run.roadmap.last.tasks.find(({ id }) => id === this.task.id) ?? this.task;
  }

  hooks(stage: Hook['stage'], status = this.record.status): Hook[] {
    if (this.task.oneshot && status !== 'failed') return [];
    this.foundHooks ??= this.findHooks();
    return this.foundHooks.filter(
      (hook) => hook.stage === stage && !this.record.hooks_done.includes(hook.name),
    );
  }

  save(changes: Partial<AttemptRecord> = {}): void {
    Object.assign(this.record, changes, { saved_at: now() });
    this.unsavedSince = undefined;
    // `reset` and `delete` remove the records, and this one must not come back.
    if (this.takenAway && !existsSync(taskFiles(this.run.project, this.task.id).record(this.record.id)))
      return;
    writeAttempt(this.run.project, this.record);
  }

  show(step: string): void {
    this.run.showStep(this.task.id, { attempt: this.record.id, step, since: this.record.started_at });
  }

  /** Reacts to what people have done to the task. */
  follow(roadmap: Roadmap): void {
    if (this.record.outcome) return;
    const task = roadmap.tasks.find(({ id }) => id === this.task.id);
    if (!holds(task, this.record)) {
      this.takenAway = true;
      this.halter.abort(new Halt('cancelled', 'The task was cancelled, reset or removed while it ran.'));
    } else if (task.requested_status === 'failed') {
      this.halter.abort(failedByPerson(task));
    } else if (task.requested_status === 'completed') {
      this.personsWord.abort();
    }
  }

  async update(change: (roadmap: Roadmap) => Roadmap, { adds } = { adds: 0 }): Promise<Roadmap> {
    if (this.keepsRoadmapStill) {
      throw new Refusal(
        'forbidden',
        'The roadmap is read-only during an attempt in place. Put it in a progress note.',
      );
    }
    this.run.countAddedTasks(adds);
    try {
      return await this.run.roadmap.update((roadmap) => {
        const task = roadmap.tasks.find(({ id }) => id === this.task.id);
        if (this.record.step === 'replan' || holds(task, this.record)) return change(roadmap);
        throw new Refusal('forbidden', 'This attempt has ended.');
      });
    } catch (error) {
      this.run.countAddedTasks(-adds);
      throw error;
    }
  }

  async note(text: string): Promise<void> {
    if (text.length > this.noteRoom)
      throw new Refusal('too-large', 'This attempt has used up its room for notes.');
    this.noteRoom -= text.length;
    this.record.moved = true;
    if (this.keepsRoadmapStill) return this.save({ held_notes: [...this.record.held_notes, text] });
    const notes = [...this.record.held_notes.splice(0), text];
    try {
      await this.update((roadmap) =>
        notes.reduce((noted, note) => addProgress(noted, this.task.id, note), roadmap),
      );
      if (notes.length > 1) this.save();
    } catch (error) {
      const broken = isRefusal(error, 'broken-roadmap');
      this.record.held_notes.unshift(...(broken ? notes : notes.slice(0, -1)));
      if (!broken) throw error;
      this.save();
    }
  }

  warn(text: string): void {
    if (this.record.warnings.includes(text)) return;
    this.record.warnings.push(text);
    this.journal.notice(text);
  }

  spend(more: Account, less: Account): void {
    Object.assign(this.record, rebook(this.record, more, less));
    this.unsavedSince ??= elapsed();
    this.run.spend(more, less);
    this.enforceCaps();
  }

  costLeft(): number | undefined {
    const { run, record, share } = this;
    if (record.outcome) return run.costLeft();
    const { max_task_cost, max_run_cost } = run.roadmap.last.config;
    return costLeft(
      [max_task_cost, this.spent().cost],
      [max_run_cost, run.spent.cost],
      [share, record.known_cost],
    );
  }

  get unspentShare(): number {
    return costLeft([this.share, this.record.known_cost]) ?? 0;
  }

  /** Called a few times a second while it runs. */
  tick(): void {
    this.enforceCaps();
    if (this.unsavedSince === undefined || elapsed() - this.unsavedSince < UNSAVED_SPENDING) return;
    try {
      this.save();
    } catch (error) {
      this.journal.notice(`Could not record what was spent: ${messageOf(error)}`);
    }
  }

  enforceCaps(): void {
    const reason =
      !this.record.outcome &&
      capReached('task', this.run.roadmap.last.config, this.spent(), this.run.lemming);
    if (reason) this.halter.abort(new Halt('over-budget', reason));
  }

  close(): void {
    this.run.signal.removeEventListener('abort', this.followRun);
    this.journal.close();
  }

  /** Replacing the file would lift its read-only mount in a container that has the folder itself. */
  private get keepsRoadmapStill(): boolean {
    const { options, record } = this.run;
    return options.in_place === true && record.sandbox === 'docker' && this.record.step !== 'replan';
  }

  private findHooks(): Hook[] {
    const { project, services } = this.run;
    const enabled = this.config.hooks;
    const { hooks, warnings } = hooksFor(this.task, {
      home: services.operator.home,
      folder: project.folder,
      enabled,
    });
    for (const warning of warnings) this.warn(warning);
    return hooks;
  }

  private spent() {
    const series = [...currentSeries(this.history), { ...this.record, saved_at: now() }];
    return spentOf(sumAccounts(series), secondsOf(series));
  }
}
