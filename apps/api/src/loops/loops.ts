import { setMaxListeners } from 'node:events';
import { Inject, Injectable } from '@nestjs/common';
import { LOG, type Log } from '@lemming/base/log.js';
import { passedEnv } from '@lemming/base/operator.js';
import { isRefusal, Refusal } from '@lemming/base/refusal.js';
import { serveAttempt } from '@lemming/commands/dispatch.js';
import type { Overrides } from '@lemming/commands/host.js';
import { runRoadmap } from '@lemming/engine/loop/run-roadmap.js';
import { runAuto } from '@lemming/engine/runs/auto.js';
import { runExec } from '@lemming/engine/runs/exec.js';
import type { RunEvent, Services } from '@lemming/engine/services.js';
import type { RunOptions, SideRun } from '@lemming/engine/state/run-record.js';
import { isRunning, readRun, readStop } from '@lemming/engine/state/run-state.js';
import type { Executor } from '@lemming/queue/job.js';
import { readyTasks } from '@lemming/roadmap/graph.js';
import { runProject } from '@lemming/roadmap/locate.js';
import type { Project } from '@lemming/roadmap/project.js';
import { Feeds } from '../feeds/feeds.js';
import { Metrics } from '../metrics/metrics.js';
import { Options } from '../options.js';
import { EXECUTOR } from '../workers/workers.module.js';

/** With `goOn`, it carries on the run that has just ended. */
type Work = (services: Services, signal: AbortSignal, goOn: boolean) => Promise<unknown>;

interface Start {
  /** The roadmap that `work` takes the loop lock of. */
  readonly project: Project;
  readonly work: Work;
  readonly overrides: Overrides;
}

/** The loops that this server runs, one for each roadmap at most. */
@Injectable()
export class Loops {
  private readonly shutdown = new AbortController();
  /** By state folder. `ended` never rejects. */
  private readonly active = new Map<
    string,
    { ended: Promise<void>; underWay: boolean; env: Services['env'] }
  >();
  /** Starts that met a running loop, which may be past its last look at the roadmap. */
  private readonly owed = new Map<string, Start & { despiteStop: boolean }>();

  constructor(
    @Inject(Options) private readonly options: Options,
    @Inject(EXECUTOR) private readonly executor: Executor,
    @Inject(Feeds) private readonly feeds: Feeds,
    @Inject(Metrics) private readonly metrics: Metrics,
    @Inject(LOG) private readonly log: Log,
  ) {
    setMaxListeners(0, this.shutdown.signal);
  }

  get signal(): AbortSignal {
    return this.shutdown.signal;
  }

  services({ operator = this.options.operator(), executor = this.executor, env }: Overrides = {}): Services {
    return { operator, executor, env: { ...passedEnv(operator), ...env }, serve: serveAttempt(operator) };
  }

  startLoop(project: Project, options: RunOptions & { resume?: boolean }, overrides: Overrides = {}) {
    const work: Work = (services, signal, goOn) =>
      runRoadmap(project, goOn ? { resume: true } : options, services, signal);
    return this.start({ project, work, overrides });
  }

  async startRun(owner: Project, { id, kind }: SideRun, overrides: Overrides = {}): Promise<void> {
    if (kind === 'chat')
      throw new Refusal('invalid', 'A chat goes on only in its terminal, with `lemming chat`.');
    const work: Work = (services, signal) =>
      (kind === 'auto' ? runAuto : runExec)(owner, id, services, signal);
    return this.start({ project: runProject(owner, id), work, overrides });
  }

  /** Each loop saves its work and leaves its run open, to be resumed at the next start. */
  async shutDown(): Promise<void> {
    this.shutdown.abort('shutdown');
    await Promise.all([...this.active.values()].map(({ ended }) => ended));
    await this.executor.close();
  }

  private async start(start: Start): Promise<void> {
    const { project } = start;
    const own = this.active.get(project.stateDir);
    // Its end is on record, and it has only its lock left to let go of.
    if (own?.underWay && !isRunning(project)) await own.ended;
    try {
      if (!this.active.has(project.stateDir) && !isRunning(project)) return await this.launch(start, false);
    } catch (error) {
      if (!isRefusal(error, 'conflict') || !isRunning(project)) throw error;
    }
    const despiteStop = readStop(project) !== undefined;
    this.owe({ ...start, despiteStop, overrides: { env: start.overrides.env ?? own?.env } });
    throw new Refusal(
      'conflict',
      despiteStop
        ? 'This roadmap is still stopping. It will then start again, if a task is ready.'
        : 'This roadmap is already running, and takes up new tasks by itself.',
    );
  }

  /** Resolves at the run's first event, which may be a line of a long image build. */
  private launch({ project, work, overrides }: Start, goOn: boolean): Promise<void> {
    if (this.signal.aborted)
      throw new Refusal('unavailable', 'The server is stopping. Try again when it is back.');
    const services = this.services(overrides);
    const log = this.log.child({ folder: project.folder, run: project.run });
    return new Promise((resolve, reject) => {
      const observe = (event: RunEvent) => {
        entry.underWay = true;
        resolve();
        this.record(event, log);
      };
      const run = async () => {
        try {
          await work({ ...services, observe }, this.signal, goOn);
          log.info({ end: readRun(project)?.end ?? 'left open' }, 'run ended');
          resolve();
        } catch (err) {
          if (entry.underWay) logFailure(log, err);
          reject(err);
        } finally {
          this.active.delete(project.stateDir);
          await overrides.executor?.close().catch((err: unknown) => log.error({ err }, 'fault'));
        }
      };
      const entry = { underWay: false, env: overrides.env, ended: Promise.resolve().then(run) };
      this.active.set(project.stateDir, entry);
    });
  }

  private owe(start: Start & { despiteStop: boolean }): void {
    const { project } = start;
    const watched = this.owed.has(project.stateDir);
    this.owed.set(project.stateDir, start);
    if (watched) return;
    this.payWhenFree(project).catch((err: unknown) => {
      if (!this.signal.aborted) this.log.warn({ err, folder: project.folder }, 'Cannot start the loop again');
    });
  }

  private async payWhenFree(project: Project): Promise<void> {
    let start;
    try {
      await this.active.get(project.stateDir)?.ended;
      await this.feeds.loopEnded(project, this.signal);
    } finally {
      start = this.owed.get(project.stateDir);
      this.owed.delete(project.stateDir);
    }
    const last = readRun(project);
    if (!start || !last?.end) return;
    // These mean that the loop ran out of work. After any other end, a new task is no reason to go on.
    const ranOut = ['finished', 'failed', 'blocked'].includes(last.end);
    if (!ranOut && !(last.end === 'stopped' && start.despiteStop)) return;
    const held = {
      failed: new Set(last.failed),
      keepGoing: last.options.keep_going ?? false,
      settling: new Set<string>(),
    };
    if (readyTasks(await project.store.read(), held).length === 0) return;
    if (!this.active.has(project.stateDir)) await this.launch(start, ranOut && !last.options.in_place);
  }

  private record(event: RunEvent, log: Log): void {
    if (event.type === 'run-started') log.info({ id: event.run.id }, 'run started');
    if (event.type === 'notice') log.info({ text: event.text }, 'notice');
    if (event.type === 'attempt-started')
      log.info({ task: event.task.id, attempt: event.attempt.id }, 'attempt started');
    if (event.type !== 'attempt-ended') return;
    const { task, id, outcome } = event.attempt;
    log.info({ task, attempt: id, outcome }, 'attempt ended');
    this.metrics.countAttempt(event.attempt);
  }
}

/** A refusal is the operator's to mend, and needs no stack. */
function logFailure(log: Log, err: unknown): void {
  if (isRefusal(err)) log.warn({ reason: err.message }, 'run ended early');
  else log.error({ err }, 'run failed');
}
