import type { Project } from '@lemming/roadmap/project.js';
import type { Status } from '@lemming/roadmap/schema.js';
import type { RunSummary, Services } from '../services.js';
import { type RunRequest, withRun } from './open-run.js';
import { prepare } from './prepare.js';
import type { Run, RunResult } from './run.js';
import { Scheduler } from './scheduler.js';

/**
 * Works through a roadmap until nothing more can start. Aborting `signal` saves the running work and ends the
 * run; with the reason `shutdown` the run is left open, for a server to resume at its next start.
 */
export async function runRoadmap(
  project: Project,
  options: RunRequest['options'],
  services: Services,
  signal: AbortSignal,
): Promise<RunSummary> {
  return summarize(await withRun({ project, options, services, signal }, prepareAndWork));
}

export async function prepareAndWork(run: Run): Promise<RunResult> {
  const { tasks } = run.roadmap.last;
  const open = tasks.filter(({ status }) => status === 'pending' || status === 'in_progress');
  if (open.length > 0 || run.record.active.length > 0) {
    await prepare(run, open);
    return workThrough(run);
  }
  run.services.observe?.({ type: 'run-started', run: run.record });
  return resultOf(run, []);
}

export async function workThrough(run: Run): Promise<RunResult> {
  const scheduler = new Scheduler(run);
  await scheduler.runToEnd();
  return resultOf(run, [...scheduler.unavailable.values()]);
}

export function summarize({ record, roadmap, touched }: Run): RunSummary {
  const { tasks } = roadmap.last;
  const left = tasks.filter(({ status }) => status === 'pending').length;
  return { run: record, tasks: tasks.filter(({ id }) => touched.has(id)), left };
}

function resultOf(run: Run, unavailable: readonly string[]): RunResult {
  const having = (wanted: Status): string[] =>
    run.roadmap.last.tasks.filter(({ status }) => status === wanted).map(({ id }) => id);
  const name = (ids: readonly string[]): string =>
    ids.length > 5 ? `${ids.slice(0, 5).join(', ')} and ${ids.length - 5} more` : ids.join(', ');
  const failed = having('failed').filter((id) => run.record.failed.includes(id));
  const [blocked, pending] = [having('blocked'), having('pending')];
  const unfinished = pending.length + having('in_progress').length + run.record.active.length > 0;
  // A person may have cancelled or completed one since.
  const [parked] = pending.flatMap((id) => run.parked.get(id) ?? []);

  if (run.ending && unfinished) return run.ending;
  if (unavailable[0] !== undefined) return { end: 'setup-problem', reason: unavailable[0] };
  if (parked) return parked;
  if (failed.length > 0) {
    const wayOn =
      run.project.run === undefined
        ? '--keep-going passes over a failure'
        : `\`${run.lemming} uncomplete ID\` gives a task new attempts`;
    const rest = pending.length > 0 ? ` That holds back ${name(pending)}; ${wayOn}.` : '';
    return { end: 'failed', reason: `Failed: ${name(failed)}.${rest}` };
  }
  if (blocked.length > 0)
    return {
      end: 'blocked',
      reason: `Waiting for a person: ${name(blocked)}. Reply with \`${run.lemming} answer ID TEXT\`.`,
    };
  if (pending.length > 0)
    return {
      end: 'blocked',
      reason: `Cannot start, since what they need is not completed: ${name(pending)}.`,
    };
  return { end: 'finished' };
}
