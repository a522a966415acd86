import { isRefusal, messageOf } from '@lemming/base/refusal.js';
import type { Change } from '@lemming/workspace/workspace.js';
import type { Ending } from '../jobs/halt.js';
import type { Attempt } from './attempt.js';

export function listPaths(paths: readonly string[]): string {
  return paths.slice(0, 10).join(', ') + (paths.length > 10 ? ` and ${paths.length - 10} more` : '');
}

/** Turns saved work into a change that may be checked, or says why it may not. Undefined for `--in-place`. */
export async function seal(attempt: Attempt, work: string | undefined): Promise<Change | Ending | undefined> {
  const { workspace, secrets } = attempt.run;
  const { base, conflicts } = attempt.record;
  if (!workspace || !base) return undefined;
  if (!work) return { base, commit: base, files: [] };

  const sealed = await workspace
    .seal(base, work, { protect: attempt.config.protect, secrets: [...secrets] })
    .catch(rejectIfTooLarge);
  if ('outcome' in sealed) return sealed;
  const { commit, files, dropped, leaks } = sealed;
  if (dropped.length > 0)
    attempt.warn(`Changes to these paths never land, and were left out: ${listPaths(dropped)}.`);
  if (leaks.length > 0) {
    return {
      outcome: 'check-failed',
      reason: `The change holds a secret, in ${listPaths(leaks)}. Take it out, and read it from the environment.`,
    };
  }
  const marked = conflicts.length > 0 ? await workspace.conflicted(commit, conflicts) : [];
  if (marked.length > 0)
    return { outcome: 'check-failed', reason: `Conflict markers remain in ${listPaths(marked)}.` };
  return { base, commit, files };
}

/** The agent can mend that, so it is no set-up problem. */
export function rejectIfTooLarge(error: unknown): Ending {
  if (!isRefusal(error, 'too-large')) throw error;
  return { outcome: 'check-failed', reason: messageOf(error) };
}
