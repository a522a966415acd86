import { rememberSolution } from '@lemming/agent/memory/solutions.js';
import { messageOf } from '@lemming/base/refusal.js';
import type { Attempt } from './attempt.js';

const PATCH_BYTES = 20_000;

/** Keeps what solved a verified task, for later tasks of any runner. */
export async function remember(attempt: Attempt): Promise<void> {
  const { run, record, history, task } = attempt;
  const { change } = record;
  if (record.outcome !== 'landed' || record.verdict !== 'verified' || !change?.files.length) return;
  try {
    await rememberSolution({
      project: run.project,
      operator: run.services.operator,
      description: task.description,
      files: change.files.map(({ path }) => path),
      patch: (await run.workspace?.diff(change, PATCH_BYTES))?.patch,
      commands: attempt.commands,
      error: history.findLast(({ outcome }) => outcome === 'check-failed')?.reason ?? attempt.lastError,
      fix: record.message || attempt.current.progress.slice(task.progress.length).join('\n'),
      helped: attempt.recalled,
    });
  } catch (error) {
    attempt.journal.notice(`The solution could not be remembered: ${messageOf(error)}`);
  }
}
