import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { isRefusal } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { lastFeedback, patchTask } from '@lemming/roadmap/transitions.js';
import type { Run } from '../loop/run.js';
import type { Choice } from '../loop/runner-pool.js';
import { bullet } from '../prompts/markdown.js';
import { type AttemptRecord, attemptRecordSchema } from '../state/attempt-record.js';
import { taskFiles } from '../state/task-files.js';
import { Attempt } from './attempt.js';
import { holds, isFailure } from './outcome.js';

/** Takes a pending task, unless it was edited since it was read. */
export async function beginAttempt(
  run: Run,
  task: Task,
  choice: Choice,
  history: readonly AttemptRecord[],
): Promise<Attempt | undefined> {
  const retries = run.options.retries ?? run.roadmap.last.config.retries;
  const last = history.at(-1);
  const outdated = last?.offered && !wasTold(run, task, history);
  const record = attemptRecordSchema.parse({
    version: 1,
    id: randomBytes(6).toString('hex'),
    task: task.id,
    run: run.record.id,
    // A pending task with no attempts left was set back by a person, who wants it tried afresh.
    number: task.attempts >= retries ? 1 : task.attempts + 1,
    runner: choice.command,
    model: choice.model,
    credential: choice.runner.credential.kind,
    // Records are ordered by this, so it must not follow a clock that was set back.
    started_at: Math.max(now(), (last?.started_at ?? 0) + 0.001),
    step: 'agent',
    target: run.record.target,
    ...inheritance(outdated ? { ...last, offered: false } : last),
  });

  // The task is taken first: a crash before the record exists costs nothing, since nothing has started.
  const taken = await run.roadmap
    .update((roadmap) => {
      const current = roadmap.tasks.find(({ id }) => id === task.id);
      if (JSON.stringify(current) !== JSON.stringify(task)) return roadmap;
      return patchTask(roadmap, task.id, {
        status: 'in_progress',
        attempts: record.number,
        attempt_id: record.id,
        started_at: task.started_at ?? record.started_at,
        last_started_at: record.started_at,
        requested_status: undefined,
        reason: undefined,
        question: undefined,
        verdict: undefined,
        waiver: undefined,
        completed_at: undefined,
      });
    })
    .then(
      (roadmap) => roadmap.tasks.find(({ id }) => id === task.id),
      (error: unknown) => {
        if (!isRefusal(error, 'broken-roadmap')) throw error;
        return undefined;
      },
    );
  if (!holds(taken, record)) return undefined;

  const attempt = new Attempt(run, taken, record, history);
  attempt.show('agent');
  run.services.observe?.({ type: 'attempt-started', task: taken, attempt: record, of: retries });
  return attempt;
}

/** Whether the task's last agent was given the description and feedback that it has now. Its offer answers no other. */
function wasTold({ project }: Run, task: Task, history: readonly AttemptRecord[]): boolean {
  const files = taskFiles(project, task.id);
  const prompt = history.map(({ id }) => files.prompt(id)).findLast((path) => existsSync(path));
  if (prompt === undefined) return false;
  const [text, feedback] = [readFileSync(prompt, 'utf8'), lastFeedback(task)];
  return (
    text.includes(task.description.trim()) && (feedback === undefined || text.includes(bullet(feedback)))
  );
}

/** What an attempt takes over from the one before: its work always, and its place too if it was only cut short. */
export function inheritance(last: AttemptRecord | undefined): Partial<AttemptRecord> {
  if (!last || last.outcome === 'landed') return {};
  const { base, work, open_jobs, conflicts, outcome } = last;
  const saved = { base, work, open_jobs, conflicts };
  if (outcome === 'conflict')
    return { ...saved, integrates: true, confidence: last.confidence, hooks_done: last.hooks_done };
  if (isFailure(outcome) || outcome === 'gave-up' || outcome === 'cancelled' || last.status === 'blocked')
    return saved;
  const { integrates, offered, request, message, change, confidence, hooks_done, warnings } = last;
  const place = offered && { offered, request, message, change, warnings };
  return {
    ...saved,
    integrates,
    moved: last.moved,
    ...(place || integrates ? { confidence, hooks_done } : {}),
    ...place,
  };
}
