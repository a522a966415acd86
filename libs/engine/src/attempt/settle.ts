import { now } from '@lemming/base/time.js';
import type { Ending } from '../jobs/halt.js';
import type { Attempt } from './attempt.js';
import { subjectOf } from './commit-message.js';
import { applyOutcome, isFailure, statusAfter } from './outcome.js';

const RETRY_DELAY = 10;
/** Lets `reset` finish removing the records before the task starts afresh, and keeps a crash loop slow. */
const BREATHER = 0.5;

/** Ends an attempt: first in its record, from which a restart can repeat the rest, and then in the roadmap. */
export async function settle(attempt: Attempt, { outcome, reason: why }: Ending): Promise<void> {
  const { run, record, history, config, task } = attempt;
  const rules = { retries: config.retries, fallbacks: config.fallback.length };
  const { status, reason } = statusAfter({ ...record, outcome, reason: why }, history, rules);
  const replans =
    (status === 'completed' || status === 'failed') && attempt.hooks('roadmap', status).length > 0;
  if (reason) attempt.journal.notice(reason);
  Object.assign(record, {
    outcome,
    reason,
    status,
    ended_at: record.ended_at ?? now(),
    step: replans ? 'replan' : 'done',
  });

  run.record.failed = [
    ...run.record.failed.filter((id) => id !== task.id),
    ...(status === 'failed' ? [task.id] : []),
  ];
  if (replans) attempt.show('replan');
  else run.showStep(task.id, undefined);
  await run.patiently(run.signal, async () => {
    if (replans || status === 'failed') run.save();
    attempt.save();
    await run.roadmap.update((roadmap) => applyOutcome(roadmap, record, history));
  });

  if (status === 'pending') planRetry(attempt);
  const current = run.roadmap.last.tasks.find(({ id }) => id === task.id);
  run.services.observe?.({ type: 'attempt-ended', task: current, attempt: record });
  if (status === 'failed' || status === 'blocked') {
    run.report(
      status,
      `Task ${task.id} (${subjectOf(task.description)}) is ${status}. ${reason?.split('\n')[0] ?? ''}`,
      task.id,
    );
  }
}

function planRetry({ run, record, task, signal }: Attempt): void {
  const { outcome, reason } = record;
  if (isFailure(outcome)) {
    run.notBefore.set(task.id, now() + (run.options.retry_delay ?? RETRY_DELAY));
  } else if (outcome === 'cancelled' || outcome === 'crashed') {
    run.notBefore.set(task.id, now() + BREATHER);
  } else if (
    // One that only used up its share of the run's cap was not halted, and gets a new share.
    (outcome === 'over-budget' && signal.aborted) ||
    (outcome === 'setup-problem' && !run.runners.isPaused(record.runner))
  ) {
    run.parked.set(task.id, { end: outcome, reason });
  }
}
