import type { Change } from '@lemming/workspace/workspace.js';
import type { Ending } from '../jobs/halt.js';
import { runChecks } from '../jobs/run-check.js';
import type { Attempt } from './attempt.js';
import { listPaths } from './seal.js';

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
    subject: workspace && change ? { workspace, change } : { folder: run.project.folder },
    config: attempt.config,
    waiver: record.request?.kind === 'complete' ? record.request.waiver : undefined,
  });
  record.checks.push(...judgement.checks);
  for (const { command, on, result, reused } of judgement.checks) {
    const where = { current: '', original: ' with the old tests', baseline: ' before the change' }[on];
    attempt.journal.notice(
      `Check \`${command}\`${where}: ${result}${reused ? ' (known from an earlier run)' : ''}.`,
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
  const rejected = await verify(attempt, change);
  return (
    rejected && {
      ...rejected,
      reason: `${rejected.reason}\nThis was checked together with work that landed meanwhile, which the files now hold too.`,
    }
  );
}
