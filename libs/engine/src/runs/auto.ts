import { Refusal } from '@lemming/base/refusal.js';
import { runProject } from '@lemming/roadmap/locate.js';
import type { Project } from '@lemming/roadmap/project.js';
import { headOf } from '@lemming/workspace/branches.js';
import { subjectOf } from '../attempt/commit-message.js';
import { type RunRequest, withRun } from '../loop/open-run.js';
import { prepare } from '../loop/prepare.js';
import { summarize, workThrough } from '../loop/run-roadmap.js';
import type { Run, RunResult } from '../loop/run.js';
import type { RunSummary, Services } from '../services.js';
import type { SideRun } from '../state/run-record.js';
import { createRun, newRunId } from './create.js';
import { finish } from './finish.js';
import { plan } from './plan.js';
import { profileOf } from './profile.js';
import { isFinding, reviewRun } from './review-run.js';
import { findRun, listRuns, saveRun } from './side-runs.js';
import { isRed, validate } from './validate.js';

const MOST_CALLS = 100;

const PHASE_NOTICES: Partial<Record<SideRun['phase'], string>> = {
  plan: 'Planning.',
  validate: 'Checking the whole.',
  merge: 'Handing over the result.',
};

export interface AutoResult {
  readonly run: SideRun;
  readonly summary?: RunSummary;
  /** It went as far as it was asked to, and the check is not red. */
  readonly ok: boolean;
}

export async function createAuto(
  project: Project,
  prompt: string,
  options: SideRun['options'],
): Promise<SideRun> {
  const id = newRunId(prompt);
  const origin = await headOf(project.folder);
  if (!origin)
    throw new Refusal(
      'unavailable',
      '`auto` starts from a commit on a git branch. Make one first, or use `lemming exec`.',
    );
  if (options.in_place)
    throw new Refusal('invalid', '`auto` works on a branch of its own, so it cannot run in place.');
  const twin = listRuns(project).find((run) => run.kind === 'auto' && run.prompt.trim() === prompt.trim());
  const state = twin?.phase === 'done' ? 'is done' : `can go on with \`lemming auto --resume ${twin?.id}\``;
  const branch = `lemming/runs/${id}`;
  return createRun(
    project,
    {
      ...({ id, kind: 'auto', prompt, phase: 'plan', origin, branch } as const),
      warnings: twin ? [`The same prompt was started before, as ${twin.id}, which ${state}.`] : [],
      options: { ...options, branch, max_calls: options.max_calls ?? MOST_CALLS },
    },
    (roadmap) => ({
      ...roadmap,
      context: `${roadmap.context}\n\n## The goal of this run\n\n${prompt}`.trim(),
    }),
  );
}

/** Starts or resumes it. Each phase is recorded once it is over, and can be repeated if it was cut short. */
export async function runAuto(
  project: Project,
  runId: string,
  services: Services,
  signal: AbortSignal,
): Promise<AutoResult> {
  const found = findRun(project, runId);
  if (found.phase === 'done') return { run: found, ok: !found.red };
  const own = runProject(project, found.id);
  const request: RunRequest = {
    project: own,
    options: { ...found.options, resume: true },
    services,
    signal,
    profile: profileOf(found),
    beforeEnd: (_run, { reason }) => saveRun(project, { ...findRun(project, found.id), reason }),
  };
  const run = await withRun(request, takePhases);
  const side = findRun(project, found.id);
  return { run: side, summary: summarize(run), ok: run.record.end === 'finished' && !side.red };
}

async function takePhases(run: Run): Promise<RunResult> {
  const { project } = run;
  let side = findRun(project, project.run);
  const record = (changes: Partial<SideRun>): void => {
    for (const warning of changes.warnings ?? []) if (!side.warnings.includes(warning)) run.notice(warning);
    side = saveRun(project, { ...side, ...changes });
  };
  for (const warning of side.warnings) run.notice(warning);
  await prepare(run, [{}]);
  const { workspace } = run;
  const { branch, origin } = side;
  if (!workspace || !branch || !origin) throw new Error(`Run ${side.id} has no branch`);
  if (side.phase === 'plan' && run.roadmap.last.tasks.length === 0) {
    // HEAD may have moved between the run's creation and its branch's.
    record({ origin: { ...origin, commit: await workspace.snapshot() } });
  }
  // Tasks that a person added or reopened come before any later phase.
  const reopened = side.phase !== 'plan' && run.roadmap.last.tasks.some(({ status }) => status === 'pending');
  record({ reason: undefined, ...((side.phase === 'planned' || reopened) && { phase: 'implement' }) });
  // A person may have mended the branch, or broken it, since the whole was checked.
  if (side.phase === 'review' || side.phase === 'merge')
    record({ red: await isRed(run, workspace, await workspace.snapshot()) });

  for (;;) {
    if (run.ending && side.phase !== 'done') return run.ending;
    const notice = PHASE_NOTICES[side.phase];
    if (notice) run.notice(notice);
    switch (side.phase) {
      case 'plan':
        record(await plan(run, side));
        break;
      case 'clarify':
        return {
          end: 'blocked',
          reason: `The planner asks: ${side.questions.join(' ')} Reply with \`lemming answer ${side.id} TEXT\`.`,
        };
      case 'planned':
      case 'done':
        return { end: 'finished' };
      case 'implement': {
        const result = await workThrough(run);
        const open = run.roadmap.last.tasks.filter(({ status }) =>
          ['pending', 'failed', 'blocked'].includes(status),
        );
        const onlyFindings = open.every(({ id, status }) => isFinding(id) && status !== 'pending');
        if (result.end !== 'finished' && (run.ending || !onlyFindings)) return result;
        const warnings = open.map(
          ({ description }) => `A finding of the reviewer was not mended: ${subjectOf(description)}`,
        );
        record({ phase: 'validate', warnings: [...new Set([...side.warnings, ...warnings])] });
        break;
      }
      case 'validate':
        record(await validate(run, side, workspace));
        break;
      case 'review':
        record(await reviewRun(run, side));
        break;
      case 'merge': {
        const { reason, ...changes } = await finish(
          run,
          { ...side, branch, origin: side.origin ?? origin },
          workspace,
        );
        if (reason) return { end: 'blocked', reason: `${reason} The work is on ${branch}.` };
        record(changes);
      }
    }
  }
}
