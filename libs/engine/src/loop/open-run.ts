import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { lock } from '@lemming/base/lock.js';
import { hasCode, messageOf, Refusal } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import type { Project } from '@lemming/roadmap/project.js';
import { Halt } from '../jobs/halt.js';
import type { Services } from '../services.js';
import { prune } from '../state/prune.js';
import type { RunOptions, RunRecord } from '../state/run-record.js';
import { readRun, readStop, runFiles } from '../state/run-state.js';
import { spentOf } from './budget.js';
import { LiveRoadmap } from './live-roadmap.js';
import { type Profile, Run, type RunResult } from './run.js';

/** Long enough to outlast a `status` that is only looking whether the lock is free. */
const LOCK_WAIT_MS = 500;
const TICK_MS = 200;

export interface RunRequest {
  readonly project: Project;
  /** With `resume`, the last run goes on: its id, settings, target and failures are kept. */
  readonly options: RunOptions & { readonly resume?: boolean };
  readonly services: Services;
  readonly signal: AbortSignal;
  readonly profile?: Profile;
  /** For what must be on record by the time that anyone sees the run as ended. */
  readonly beforeEnd?: (run: Run, result: RunResult) => void;
}

/** Holds the roadmap's one loop lock around `work`, hears stops and caps meanwhile, and records how it ended. */
export async function withRun(request: RunRequest, work: (run: Run) => Promise<RunResult>): Promise<Run> {
  const { project, services, signal } = request;
  const held = await takeLoopLock(project);
  let run: Run | undefined;
  let pruned: Promise<void> | undefined;
  try {
    rmSync(runFiles(project).stop, { force: true });
    const last = readRun(project);
    const roadmap = new LiveRoadmap(project, await project.store.read(), (text) => run?.notice(text));
    run = new Run(project, services, nextRecord(request, last), roadmap, request.profile ?? {});
    run.save();
    const stopListening = listenForStops(run, signal);
    // Tidying is never worth a failed run.
    pruned = prune(project.sharedDir, services.operator.settings).catch(() => undefined);

    let result: RunResult = { end: 'setup-problem' };
    try {
      result = await work(run);
    } catch (error) {
      result = run.ending ?? { end: 'setup-problem', reason: messageOf(error) };
      if (!(error instanceof Halt)) throw error;
    } finally {
      stopListening();
      await run.workspace?.close();
      request.beforeEnd?.(run, result);
      recordEnd(run, result, request, last);
    }
    return run;
  } finally {
    // The run shows as ended, so a slow webhook must not keep the next one out.
    held.release();
    await Promise.all([run?.reported(), pruned]);
  }
}

function takeLoopLock(project: Project) {
  return lock(runFiles(project).lock, AbortSignal.timeout(LOCK_WAIT_MS)).catch((error: unknown) => {
    if (!hasCode(error, 'ABORT_ERR')) throw error;
    throw new Refusal(
      'conflict',
      'This roadmap is already running. Watch it with `lemming status`, or end it with `lemming stop`.',
    );
  });
}

/** Heeds `signal`, `lemming stop` and the run's caps, until the result is called. */
function listenForStops(run: Run, signal: AbortSignal): () => void {
  const interrupt = (): void =>
    run.stop('stopped', undefined, new Halt('interrupted', 'The run was stopped.'));
  const ticker = setInterval(() => {
    const stop = readStop(run.project);
    if (stop?.afterCurrentTask) run.stop('stopped', undefined);
    else if (stop) interrupt();
    run.enforceCaps();
  }, TICK_MS);
  if (signal.aborted) interrupt();
  signal.addEventListener('abort', interrupt);
  return () => {
    clearInterval(ticker);
    signal.removeEventListener('abort', interrupt);
  };
}

/** A run with no end on record is left open, and a server resumes it at its next start. */
function recordEnd(
  run: Run,
  result: RunResult,
  { options, signal }: RunRequest,
  last: RunRecord | undefined,
): void {
  const couldNotResume =
    options.resume && last && !last.end && result.end === 'setup-problem' && !run.prepared;
  const shutDown = signal.reason === 'shutdown' && result.end === 'stopped' && !readStop(run.project);
  run.record.paused = couldNotResume ? result.reason : undefined;
  if (couldNotResume || shutDown) return run.save();
  Object.assign(run.record, result, { ended_at: now() });
  run.save();
  run.report('finished', [`The run ended: ${result.end}.`, result.reason].join(' ').trim());
}

function nextRecord(
  { options: { resume, ...options }, services }: RunRequest,
  last: RunRecord | undefined,
): RunRecord {
  const { sandbox } = services.operator.settings;
  if (resume && last) {
    const { end, ended_at: _endedAt, reason: _reason, paused: _paused, ...kept } = last;
    const given = Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
    const fresh = end === 'over-budget' && {
      allowance_from: { ...spentOf(last, last.seconds), calls: last.calls },
    };
    return { ...kept, ...fresh, sandbox, options: { ...last.options, ...given } };
  }
  return {
    version: 1,
    id: randomBytes(4).toString('hex'),
    started_at: now(),
    options,
    sandbox,
    // A roadmap hook that was due is still due.
    active: last?.active ?? [],
    failed: [],
    known_cost: 0,
    unpriced: 0,
    seconds: 0,
    calls: 0,
    added_tasks: 0,
  };
}
