import type { Roadmap, Status, Task } from '@lemming/roadmap/schema.js';
import { patchTask } from '@lemming/roadmap/transitions.js';
import { type Ending, Halt } from '../jobs/halt.js';
import { sumAccounts, tokensOf } from '../state/account.js';
import type { AttemptRecord, Outcome } from '../state/attempt-record.js';

/** In a row. Past these, trying again for free could go on for ever. */
const MOST_CRASHES = 10;
const MOST_CONFLICTS = 5;

const FAILURES = new Set<Outcome | undefined>([
  'no-result',
  'provider-trouble',
  'check-failed',
  'timed-out',
  'stalled',
]);

export const isFailure = (outcome: Outcome | undefined): boolean => FAILURES.has(outcome);
const spendsAttempt = (outcome: Outcome | undefined): boolean =>
  isFailure(outcome) || outcome === 'landed' || outcome === 'gave-up';

/** The attempts since the task last ended, oldest first. */
export function currentSeries(history: readonly AttemptRecord[]): readonly AttemptRecord[] {
  return history.slice(
    history.findLastIndex(({ status }) => status === 'completed' || status === 'failed') + 1,
  );
}

export function failedChecks(history: readonly AttemptRecord[]): number {
  return currentSeries(history).filter(({ outcome }) => outcome === 'check-failed').length;
}

/** An attempt that has not ended, or that a crash left so, counts up to its last sign of life. */
export function secondsOf(records: readonly AttemptRecord[]): number {
  return records.reduce(
    (sum, record) => sum + (record.ended_at ?? record.saved_at ?? record.started_at) - record.started_at,
    0,
  );
}

/** The status that an attempt's ending gives its task, and why. */
export function statusAfter(
  record: Pick<AttemptRecord, 'number' | 'integrates' | 'moved' | 'runner'> & Ending,
  history: readonly AttemptRecord[],
  rules: { readonly retries: number; readonly fallbacks: number },
): { status: Status; reason?: string } {
  const { outcome, reason } = record;
  const series = currentSeries(history);
  const inARow = series.length - series.findLastIndex((earlier) => earlier.outcome !== outcome);
  const because = (status: Status, more: string) => ({ status, reason: `${more}\n${reason ?? ''}`.trim() });

  if (outcome === 'landed') return { status: 'completed' };
  if (outcome === 'gave-up') return { status: 'failed', reason };
  if (outcome === 'blocked') return { status: 'blocked', reason };
  if (outcome === 'crashed' && inARow % MOST_CRASHES === 0)
    return because('blocked', `Crashed ${inARow} times in a row.`);
  if (outcome === 'conflict' && inARow % MOST_CONFLICTS === 0)
    return because('blocked', `Clashed with other work ${inARow} times in a row.`);
  if (!isFailure(outcome)) return { status: 'pending', reason };
  if (record.integrates)
    return because('blocked', 'Its conflict could not be resolved. The work is saved: see `lemming diff`.');
  if (record.number >= rules.retries) return { status: 'failed', reason };

  const last = series.findLast((earlier) => isFailure(earlier.outcome));
  const repeats = last?.outcome === outcome && last.runner === record.runner && !record.moved;
  const mayDiffer =
    outcome === 'provider-trouble' || (outcome === 'check-failed' && failedChecks(history) < rules.fallbacks);
  return repeats && !mayDiffer
    ? because('failed', 'Stopped early: the same failure twice, with nothing changed.')
    : { status: 'pending', reason };
}

export function failedByPerson({ reason = 'Marked as failed by a person.' }: Task): Halt {
  return new Halt('gave-up', reason);
}

export function holds(task: Task | undefined, record: Pick<AttemptRecord, 'id'>): task is Task {
  return task?.status === 'in_progress' && task.attempt_id === record.id;
}

/**
 * Writes an ended attempt onto its task. The record alone decides, so this can be repeated after a crash. A task
 * that a person has taken away is left as they set it, unless its change has landed all the same.
 */
export function applyOutcome(
  roadmap: Roadmap,
  record: AttemptRecord,
  history: readonly AttemptRecord[],
): Roadmap {
  const task = roadmap.tasks.find(({ id }) => id === record.task);
  const { outcome, status = 'pending' } = record;
  if (!task || (outcome !== 'landed' && task.attempt_id !== record.id)) return roadmap;
  if (outcome !== 'landed' && task.status !== 'in_progress')
    return patchTask(roadmap, task.id, { attempt_id: undefined });

  const all = [...history.filter(({ id }) => id !== record.id), record];
  const account = sumAccounts(all);
  const told =
    spendsAttempt(outcome) || outcome === 'conflict' || outcome === 'crashed' || status === 'blocked';
  const note = told && record.reason ? [`Attempt ${record.number}: ${record.reason}`] : [];
  const shown = status !== 'pending' || outcome === 'over-budget' || outcome === 'setup-problem';
  const landed = outcome === 'landed' ? record : undefined;
  const waived =
    landed?.verdict === 'waived' && landed.request?.kind === 'complete' ? landed.request : undefined;
  return patchTask(roadmap, task.id, {
    status,
    attempts: spendsAttempt(outcome) ? record.number : record.number - 1,
    progress: [...task.progress, ...record.held_notes, ...note],
    attempt_id: undefined,
    requested_status: undefined,
    reason: shown ? record.reason?.split('\n')[0] : undefined,
    question: status === 'blocked' && record.request?.kind === 'ask' ? record.request.question : undefined,
    verdict: landed?.verdict,
    waiver: waived?.waiver,
    warnings: landed?.warnings.length ? landed.warnings : undefined,
    commit: landed?.landed_as,
    tokens: tokensOf(account),
    cost: account.usage?.cost,
    run_time: Number(secondsOf(all).toFixed(3)),
    completed_at: status === 'completed' || status === 'failed' ? record.ended_at : undefined,
  });
}
