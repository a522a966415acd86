import { join } from 'node:path';
import type { Change } from '@lemming/workspace/workspace.js';
import { markTests } from '../checks/in-place.js';
import type { Ending } from '../jobs/halt.js';
import { runChecks, TREES } from '../jobs/run-check.js';
import { taskFiles } from '../state/task-files.js';
import type { Attempt } from './attempt.js';
import { currentSeries } from './outcome.js';
import { listPaths } from './seal.js';

/** Before the agent of an attempt in place starts, since its edits leave no trace of the tests as they were. */
export async function markTestsInPlace(attempt: Attempt): Promise<void> {
  const { workspace, project } = attempt.run;
  if (!workspace) await markTests(project.folder, attempt.config, marksFile(attempt));
}

/** One for all attempts of a series, since a failed attempt's edits stay. */
function marksFile({ run, task, history, record }: Attempt): string {
  return join(taskFiles(run.project, task.id).attempts, `${(currentSeries(history)[0] ?? record).id}.marks`);
}

/** The check's step. Catching up first saves checking a tree that is already known to be out of date. */
export async function check(
  attempt: Attempt,
  { targetMoved }: { targetMoved: boolean },
): Promise<Ending | undefined> {
  const { record, run } = attempt;
  record.step = 'check';
  attempt.show('check');
  if (run.profile.question && record.change?.files.length === 0) {
    record.verdict = 'unchecked';
    return undefined;
  }
  return targetMoved ? catchUp(attempt) : verify(attempt, record.change);
}

/** Judges `change`, and if it is accepted, makes it the one that will land. */
export async function verify(attempt: Attempt, change: Change | undefined): Promise<Ending | undefined> {
  const { record, run } = attempt;
  const { workspace } = run;
  attempt.signal.throwIfAborted();
  const judgement = await runChecks(attempt, {
    subject:
      workspace && change ? { workspace, change } : { folder: run.project.folder, marks: marksFile(attempt) },
    config: attempt.config,
    waiver: record.request?.kind === 'complete' ? record.request.waiver : undefined,
  });
  record.checks.push(...judgement.checks);
  for (const { command, on, result, reused } of judgement.checks) {
    attempt.journal.notice(
      `Check \`${command}\`${TREES[on]}: ${result}${reused ? ' (known from an earlier run)' : ''}.`,
    );
  }
  if (judgement.kind === 'rejected') return { outcome: 'check-failed', reason: judgement.note };
  for (const warning of judgement.warnings) attempt.warn(warning);
  Object.assign(record, { change, verdict: judgement.verdict, red: judgement.red });
  return undefined;
}

/** Moves the change onto the target as it is now, and judges the merged tree. */
export async function catchUp(attempt: Attempt): Promise<Ending | undefined> {
  const { record, run } = attempt;
  const onto = await run.workspace?.snapshot();
  if (!run.workspace || !record.change || !onto || onto === record.change.base)
    return verify(attempt, record.change);

  const { conflicts, ...change } = await run.workspace.rebase(record.change, onto);
  Object.assign(record, { base: onto, work: change.commit, change, conflicts });
  if (conflicts.length > 0)
    return {
      outcome: 'conflict',
      reason: `Clashes with work that landed meanwhile, in ${listPaths(conflicts)}.`,
    };
  attempt.journal.notice('Other work has landed meanwhile, so the two are checked together.');
  const rejected = await verify(attempt, change);
  return (
    rejected && {
      ...rejected,
      reason: `${rejected.reason}\nThis was checked together with work that landed meanwhile, which the files now hold too.`,
    }
  );
}
