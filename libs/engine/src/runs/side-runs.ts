import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, writeJson } from '@lemming/base/files.js';
import { Refusal } from '@lemming/base/refusal.js';
import { runProject } from '@lemming/roadmap/locate.js';
import type { Project } from '@lemming/roadmap/project.js';
import { type SideRun, sideRunSchema } from '../state/run-record.js';
import { isRunning, readRun } from '../state/run-state.js';

const runsFolder = (project: Project): string => join(project.sharedDir, 'runs');
const recordFile = (project: Project, id: string): string => join(runsFolder(project), id, 'about.json');

function runIds(project: Project): string[] {
  return existsSync(runsFolder(project)) ? readdirSync(runsFolder(project)) : [];
}

/** Newest first. */
export function listRuns(project: Project): SideRun[] {
  return runIds(project)
    .flatMap((id) => readJson(recordFile(project, id), sideRunSchema) ?? [])
    .sort((a, b) => b.created_at - a.created_at);
}

/** With no id: the one `auto` run that is not done. */
export function findRun(project: Project, idOrPrefix?: string): SideRun {
  const wanted = idOrPrefix?.trim();
  if (wanted === '') throw new Refusal('invalid', 'The run id is empty. `lemming runs` lists them.');
  const ids = wanted === undefined ? [] : runIds(project).filter((id) => id.startsWith(wanted));
  const matches =
    wanted === undefined
      ? listRuns(project).filter(({ kind, phase }) => kind === 'auto' && phase !== 'done')
      : (ids.includes(wanted) ? [wanted] : ids).flatMap(
          (id) => readJson(recordFile(project, id), sideRunSchema) ?? [],
        );
  const [match, other] = matches;
  if (match && !other) return match;
  if (match)
    throw new Refusal(
      'invalid',
      `Name one of these runs: ${matches
        .slice(0, 5)
        .map(({ id }) => id)
        .join(', ')}.`,
    );
  const what =
    wanted === undefined ? 'There is no unfinished run' : `Run ${JSON.stringify(wanted)} not found`;
  throw new Refusal('not-found', `${what}. \`lemming runs\` lists them.`);
}

export function saveRun(project: Project, run: SideRun): SideRun {
  writeJson(recordFile(project, run.id), run);
  return run;
}

/** A crash or a shutdown cut it short, and nobody has stopped it. */
export function isLeftOpen(project: Project, run: SideRun): boolean {
  if (run.phase === 'done' || run.kind === 'chat') return false;
  const own = runProject(project, run.id);
  const last = readRun(own);
  return last !== undefined && !last.end && !isRunning(own, last);
}

/** Answers the planner's questions. Resuming the run then plans with them. */
export function answerRun(project: Project, id: string, text: string): SideRun {
  const run = findRun(project, id);
  if (run.phase !== 'clarify') throw new Refusal('conflict', `Run ${run.id} has no open question.`);
  if (!text.trim()) throw new Refusal('invalid', 'The answer is empty. Give some text.');
  return saveRun(project, { ...run, phase: 'plan', answers: text.trim(), reason: undefined });
}

/** Throws away a run's roadmap, records and logs, and with `branches`, its branch. */
export async function cleanupRun(
  project: Project,
  id: string,
  { branches }: { branches?: boolean },
): Promise<SideRun> {
  const run = findRun(project, id);
  const own = runProject(project, run.id);
  if (isRunning(own))
    throw new Refusal('conflict', `Run ${run.id} is running. End it with \`lemming stop --run ${run.id}\`.`);
  if (branches && run.branch) {
    const { deleteBranch } = await import('@lemming/workspace/branches.js');
    await deleteBranch(project.folder, run.branch);
  }
  rmSync(own.stateDir, { recursive: true, force: true });
  return run;
}
