import type { Operator } from '@lemming/base/operator.js';
import { runRoadmap } from '@lemming/engine/loop/run-roadmap.js';
import { createAuto, runAuto } from '@lemming/engine/runs/auto.js';
import { createExec, runExec } from '@lemming/engine/runs/exec.js';
import { cleanupRun, findRun } from '@lemming/engine/runs/side-runs.js';
import type { RunEvent, Services } from '@lemming/engine/services.js';
import type { SideRun } from '@lemming/engine/state/run-record.js';
import { runProject } from '@lemming/roadmap/locate.js';
import type { Project } from '@lemming/roadmap/project.js';
import { openServices } from '../services.js';
import type { Result, Watching, Work } from './request.js';

type SideWork = Exclude<Work, { kind: 'loop' }>;

/** The loop runs in this process. */
export async function workHere(
  work: Work,
  { project, operator, flags, observe, signal }: Watching & { project: Project; operator: Operator },
): Promise<Result> {
  const services: Services = { ...(await openServices(flags, operator)), observe, endsWithRun: true };
  try {
    if (work.kind === 'loop') {
      const summary = await runRoadmap(project, work.options, services, signal);
      return { summary, ok: summary.run.end === 'finished' };
    }
    return await workAside(work, project, services, signal);
  } finally {
    await services.executor.close();
  }
}

/** A new run that is refused before it starts is neither named nor kept. */
async function workAside(
  work: SideWork,
  project: Project,
  given: Services,
  signal: AbortSignal,
): Promise<Result> {
  const { id, kind } = await sideRunFor(project, work);
  const own = runProject(project, id);
  const [task] = (await own.store.read()).tasks;
  const names = `Run ID: ${id}${kind === 'auto' ? '' : `\nTasks file: ${own.tasksFile}\nTask ID: ${task?.id}`}`;
  let started = false;
  const observe = (event: RunEvent): void => {
    if (event.type === 'run-started' && !started) given.observe?.({ type: 'notice', text: names });
    started ||= event.type === 'run-started';
    given.observe?.(event);
  };
  try {
    if (kind === 'auto') return await runAuto(project, id, { ...given, observe }, signal);
    const { ok, summary, run, message } = await runExec(project, id, { ...given, observe }, signal);
    return { ok, summary, run, message };
  } catch (error) {
    if (!started && work.kind !== 'resume') await cleanupRun(project, id, { branches: kind === 'auto' });
    throw error;
  }
}

async function sideRunFor(project: Project, work: SideWork): Promise<SideRun> {
  if (work.kind === 'resume') return findRun(project, work.id);
  const { kind, prompt, options } = work;
  return kind === 'auto' ? createAuto(project, prompt, options) : createExec(project, { prompt, options });
}
