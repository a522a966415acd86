import type { Operator } from '@lemming/base/operator.js';
import { runRoadmap } from '@lemming/engine/loop/run-roadmap.js';
import { createAuto, runAuto } from '@lemming/engine/runs/auto.js';
import { createExec, runExec } from '@lemming/engine/runs/exec.js';
import { findRun } from '@lemming/engine/runs/side-runs.js';
import type { SideRun } from '@lemming/engine/state/run-record.js';
import { runProject } from '@lemming/roadmap/locate.js';
import type { Project } from '@lemming/roadmap/project.js';
import { openServices } from '../services.js';
import type { Result, Watching, Work } from './request.js';

/** The loop runs in this process. */
export async function workHere(
  work: Work,
  { project, operator, flags, observe, signal }: Watching & { project: Project; operator: Operator },
): Promise<Result> {
  const services = { ...(await openServices(flags, operator)), observe };
  try {
    if (work.kind === 'loop') {
      const summary = await runRoadmap(project, work.options, services, signal);
      return { summary, ok: summary.run.end === 'finished' };
    }
    const { id, kind } = await sideRunFor(project, work);
    observe({ type: 'notice', text: `Run ID: ${id}` });
    if (kind === 'auto') return await runAuto(project, id, services, signal);

    const own = runProject(project, id);
    const [task] = (await own.store.read()).tasks;
    observe({ type: 'notice', text: `Tasks file: ${own.tasksFile}\nTask ID: ${task?.id}` });
    const { ok, summary, run, message } = await runExec(project, id, services, signal);
    return { ok, summary, run, message };
  } finally {
    await services.executor.close();
  }
}

async function sideRunFor(project: Project, work: Exclude<Work, { kind: 'loop' }>): Promise<SideRun> {
  if (work.kind === 'resume') return findRun(project, work.id);
  const { kind, prompt, options } = work;
  return kind === 'auto' ? createAuto(project, prompt, options) : createExec(project, { prompt, options });
}
