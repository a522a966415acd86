import { now } from '@lemming/base/time.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { completeTask, patchTask } from '@lemming/roadmap/transitions.js';
import { Attempt } from '../attempt/attempt.js';
import { applyOutcome, failedByPerson, holds } from '../attempt/outcome.js';
import { settle } from '../attempt/settle.js';
import type { Ending } from '../jobs/halt.js';
import { readAttempts } from '../state/task-files.js';
import type { Run } from './run.js';

/**
 * Mends a task that is marked as running while no attempt is: the last loop died, or an editor saved an old copy
 * of the file. Holding the loop's lock is the proof. The record says how far the attempt had come.
 */
export async function recoverTask(run: Run, task: Task): Promise<void> {
  const history = readAttempts(run.project, task.id);
  const record = history.find(({ id }) => id === task.attempt_id);
  if (!record) {
    const attempts = Math.max(0, task.attempts - 1);
    const pending = {
      status: 'pending',
      attempts,
      attempt_id: undefined,
      requested_status: undefined,
    } as const;
    await run.roadmap.update((roadmap) =>
      roadmap.tasks.some(({ id, status }) => id === task.id && status === 'in_progress')
        ? patchTask(roadmap, task.id, pending)
        : roadmap,
    );
  } else if (record.outcome) {
    await run.roadmap.update((roadmap) => applyOutcome(roadmap, record, history));
  } else {
    const attempt = new Attempt(
      run,
      task,
      record,
      history.filter((other) => other !== record),
    );
    try {
      const landed = record.step === 'land' && (await run.workspace?.landed(record.id));
      if (landed) record.landed_as = landed.commit;
      // The time for which nothing ran is not the task's.
      record.ended_at = Math.min(record.saved_at ?? now(), now());
      await settle(attempt, landed ? { outcome: 'landed' } : await endingOfDead(attempt));
    } finally {
      attempt.close();
    }
  }
}

/** A person's `fail` or `complete` was only a request, since the task looked as if it were running. */
async function endingOfDead({ run, task, record }: Attempt): Promise<Ending> {
  if (task.requested_status === 'failed') return failedByPerson(task);
  // Work that was offered goes on to its check, which decides.
  if (task.requested_status !== 'completed' || record.offered)
    return { outcome: 'crashed', reason: 'The loop died.' };
  await run.roadmap.update((roadmap) =>
    roadmap.tasks.some((each) => holds(each, record))
      ? completeTask(patchTask(roadmap, task.id, { status: 'pending' }), task.id, task.waiver)
      : roadmap,
  );
  return { outcome: 'cancelled', reason: 'Completed by a person while no loop ran.' };
}
