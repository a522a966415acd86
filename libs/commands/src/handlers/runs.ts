import { isRefusal } from '@lemming/base/refusal.js';
import { createAuto } from '@lemming/engine/runs/auto.js';
import { createExec } from '@lemming/engine/runs/exec.js';
import { answerRun, cleanupRun, findRun, listRuns } from '@lemming/engine/runs/side-runs.js';
import type { SideRun } from '@lemming/engine/state/run-record.js';
import { runView } from '@lemming/engine/state/run-state.js';
import { runProject } from '@lemming/roadmap/locate.js';
import { runs as contracts } from '../contracts/runs.js';
import { type Call, implement } from '../handler.js';
import { page } from '../listed.js';
import { readTotals } from '../totals.js';

/** Runs belong to the project, whichever of its roadmaps the scope selects. */
const owner = ({ place, projectName }: Call) => place.project(projectName);

async function describe(call: Call, run: SideRun) {
  const project = runProject(owner(call), run.id);
  const { counts, spend } = await readTotals(project);
  return { ...run, counts, spend, running: runView(project, call.place.home).running };
}

async function resume(call: Call, id: string, env?: Record<string, string>) {
  await call.host().startRun(owner(call), findRun(owner(call), id), env && { env });
  return describe(call, findRun(owner(call), id));
}

export const operation = implement<'runs'>(contracts, {
  async listRuns({ kind, ...paging }, call) {
    const runs = listRuns(owner(call)).filter((run) => !kind || run.kind === kind);
    const shown = page(runs, paging);
    return { ...shown, items: await Promise.all(shown.items.map((run) => describe(call, run))) };
  },

  async createRun({ prompt, kind, env, ...options }, call) {
    call.host();
    const project = owner(call);
    const run = await (kind === 'auto'
      ? createAuto(project, prompt, options)
      : createExec(project, { prompt, options }));
    return resume(call, run.id, env).catch(async (error: unknown) => {
      // The caller never learns its id, so it could only pile up.
      if (isRefusal(error)) await cleanupRun(project, run.id, { branches: kind === 'auto' });
      throw error;
    });
  },

  getRun: ({ id }, call) => describe(call, findRun(owner(call), id)),

  resumeRun: ({ id, env }, call) => resume(call, id, env),

  async answerRun({ id, text, start }, call) {
    if (start) call.host();
    const run = answerRun(owner(call), id, text);
    return start ? resume(call, run.id) : describe(call, run);
  },

  async cleanupRun(input, call) {
    const { id } = await cleanupRun(owner(call), input.id, input);
    return { id };
  },
});
