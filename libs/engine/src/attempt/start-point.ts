import type { Attempt } from './attempt.js';
import { rejectIfTooLarge } from './seal.js';

/** The commit that the agent starts from: the target as it is now, with the task's saved work on top. */
export async function startPoint(attempt: Attempt): Promise<string | undefined> {
  const { record, run } = attempt;
  const { workspace } = run;
  if (!workspace) return undefined;
  // A lost job's checkout builds on the old base, so that stays. The landing catches up with the target.
  if (record.base && record.open_jobs.length > 0) return record.work ?? record.base;

  const onto = await workspace.snapshot();
  if (record.base && record.work && record.base !== onto) {
    const sealed = await workspace
      .seal(record.base, record.work, {
        protect: attempt.config.protect,
        secrets: [],
      })
      .catch(rejectIfTooLarge);
    // The agent must first make it smaller, on the base that it has.
    if ('outcome' in sealed) return record.work;
    const { commit, conflicts } = await workspace.rebase(sealed, onto);
    record.work = commit;
    record.conflicts = [...new Set([...record.conflicts, ...conflicts])];
  }
  record.base = onto;
  return record.work ?? onto;
}
