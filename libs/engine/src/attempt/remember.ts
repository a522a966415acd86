import { rememberSolution } from '@lemming/agent/memory/solutions.js';
import { messageOf } from '@lemming/base/refusal.js';
import type { Attempt } from './attempt.js';

/** Keeps what solved a verified task, for later tasks of any runner. */
export async function remember(attempt: Attempt): Promise<void> {
  const { run, record, history, task } = attempt;
  if (record.outcome !== 'landed' || record.verdict !== 'verified' || !record.change?.files.length) return;
  await rememberSolution({
    project: run.project,
    operator: run.services.operator,
    description: task.description,
    files: record.change.files.map(({ path }) => path),
    commands: attempt.commands,
    error: history.findLast(({ outcome }) => outcome === 'check-failed')?.reason ?? attempt.lastError,
    fix: record.message || attempt.current.progress.slice(task.progress.length).join('\n'),
    helped: attempt.recalled,
  }).catch((error: unknown) =>
    attempt.journal.notice(`The solution could not be remembered: ${messageOf(error)}`),
  );
}
