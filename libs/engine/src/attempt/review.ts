import type { Ending } from '../jobs/halt.js';
import type { Choice } from '../loop/runner-pool.js';
import type { Attempt } from './attempt.js';
import { verify } from './check.js';
import { runHook } from './run-hook.js';
import { seal } from './seal.js';

/** The review hooks' step. What a hook edits is kept only if the check still accepts the change. */
export async function review(attempt: Attempt, choice: Choice): Promise<Ending | undefined> {
  const { record, run } = attempt;
  if (record.change?.files.length === 0) return undefined;
  for (const hook of attempt.hooks('review')) {
    attempt.save({ step: 'review' });
    let edited: string | undefined;
    const { request, unsaved } = await runHook(attempt, hook, {
      commit: record.change?.commit,
      choose: () => choice,
      onSave: (commit) => (edited = commit),
    });
    if (request?.kind === 'fail')
      return {
        outcome: 'gave-up',
        reason: `The hook ${hook.name} failed the task. ${request.reason ?? ''}`.trim(),
      };
    if (request?.kind === 'reject') {
      record.request = request;
      return {
        outcome: 'check-failed',
        reason: `The hook ${hook.name} rejected the change. ${request.reason}`,
      };
    }
    if (request?.kind === 'ask') {
      record.request = request;
      return { outcome: 'blocked', reason: `The hook ${hook.name} asks: ${request.question}` };
    }

    if (!run.workspace) {
      const rejected = await verify(attempt, undefined);
      if (rejected) return rejected;
    } else if (edited && !unsaved) {
      const sealed = await seal(attempt, edited);
      const rejected = sealed && 'outcome' in sealed ? sealed : await verify(attempt, sealed);
      if (rejected) await attempt.note(`The edits of the hook ${hook.name} were dropped. ${rejected.reason}`);
      else record.work = edited;
    }
    attempt.save({ hooks_done: [...record.hooks_done, hook.name] });
  }
  return undefined;
}
