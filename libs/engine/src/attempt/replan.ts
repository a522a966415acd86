import { patchTask } from '@lemming/roadmap/transitions.js';
import { despiteHalts, Halt } from '../jobs/halt.js';
import { sumAccounts, tokensOf } from '../state/account.js';
import { readAttempts } from '../state/task-files.js';
import type { Attempt } from './attempt.js';
import { runHook } from './run-hook.js';

/**
 * The roadmap hooks' step, after the task has landed or failed. The task stays listed as active meanwhile, which
 * holds back its dependants, and makes the next run do these hooks if this one is stopped first.
 */
export async function replan(attempt: Attempt): Promise<void> {
  const { run, record, task } = attempt;
  try {
    await run.replanning(async () => {
      for (const hook of attempt.hooks('roadmap')) {
        await despiteHalts(async () =>
          runHook(attempt, hook, {
            commit: await run.workspace?.snapshot(),
            choose: () => run.runners.waitFor(task, attempt.signal),
          }),
        ).catch((error: unknown) => {
          if (!(error instanceof Halt) || run.ending || attempt.signal.aborted) throw error;
          attempt.warn(`The hook ${hook.name} could not run. ${error.reason}`);
        });
        attempt.save({ hooks_done: [...record.hooks_done, hook.name] });
      }
    });
  } catch (error) {
    if (run.ending || !(error instanceof Halt)) throw error;
  }
  attempt.save({ step: 'done' });
  run.showStep(task.id, undefined);
  if (record.usage) await attempt.run.patiently(run.signal, () => bookOnTask(attempt));
}

/** The hooks' tokens belong to the task that they followed. */
function bookOnTask({ run, task }: Attempt): Promise<unknown> {
  const account = sumAccounts(readAttempts(run.project, task.id));
  return run.roadmap.update((roadmap) =>
    roadmap.tasks.some(({ id }) => id === task.id)
      ? patchTask(roadmap, task.id, { tokens: tokensOf(account), cost: account.usage?.cost })
      : roadmap,
  );
}
