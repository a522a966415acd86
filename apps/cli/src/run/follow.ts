import { setTimeout as sleep } from 'node:timers/promises';
import { isRefusal } from '@lemming/base/refusal.js';
import type { RunEvent, RunSummary } from '@lemming/engine/services.js';
import type { AttemptRecord } from '@lemming/engine/state/attempt-record.js';
import type { Task } from '@lemming/roadmap/schema.js';
import type { Call } from '../session.js';

const POLL_MS = 400;
/** How long a server may be away, say for a restart, before following it is given up. */
const PATIENCE_MS = 60_000;

interface Following {
  readonly call: Call;
  /** An `exec` or `auto` run. Without it, the project's own loop. */
  readonly run?: string;
  /** The server's time when the work was started. */
  readonly since: number;
  readonly observe: (event: RunEvent) => void;
  readonly signal: AbortSignal;
}

/** Turns a server's run into the events of a local one. It resolves when the run ends, or with nothing if it had no loop. */
export async function follow({
  call,
  run,
  since,
  observe,
  signal,
}: Following): Promise<RunSummary | undefined> {
  const tasks = new Map<string, Task>();
  /** The transcript cursor of each attempt that has been announced, and null once it has ended. */
  const cursors = new Map<string, number | null>();
  let paused: string | undefined;

  async function catchUp(task: Task, attempt: AttemptRecord, of: number): Promise<void> {
    const cursor = cursors.get(attempt.id);
    if (cursor === null || (attempt.ended_at ?? Infinity) < since) return;
    if (cursor === undefined) observe({ type: 'attempt-started', task, attempt, of });
    cursors.set(attempt.id, cursor ?? 0);
    const { entries, end } = await call('getTranscript', { run, id: task.id, attempt: attempt.id, cursor });
    for (const { event } of entries) observe({ type: 'activity', task: task.id, event });
    cursors.set(attempt.id, attempt.step === 'done' ? null : end);
    if (attempt.step === 'done') observe({ type: 'attempt-ended', task, attempt });
  }

  const unsettled = new Set<string>();
  async function poll() {
    const busy = run !== undefined && (await call('getRun', { id: run })).running;
    const { loop, config, counts } = await call('getRoadmap', { run, tasks: 'none' });
    if (loop.last?.paused && loop.last.paused !== paused) observe({ type: 'notice', text: loop.last.paused });
    paused = loop.last?.paused;
    const { items } = await call('listTasks', { run, order: 'recent', limit: 50 });
    for (const task of items.toReversed().filter((each) => (each.last_started_at ?? 0) >= since)) {
      if (!unsettled.has(task.id) && JSON.stringify(tasks.get(task.id)) === JSON.stringify(task)) continue;
      unsettled.add(task.id);
      tasks.set(task.id, task);
      const attempts = (await call('listAttempts', { run, id: task.id })).items;
      for (const attempt of attempts)
        await catchUp(task, attempt, loop.last?.options.retries ?? config.retries);
      // A task is marked as running a moment before its attempt's record is written.
      if (task.status !== 'in_progress' && attempts.every(({ step }) => step === 'done'))
        unsettled.delete(task.id);
    }
    return { over: !busy && !loop.running, last: loop.last, left: counts.pending };
  }

  for (let reached = Date.now(); ; await sleep(POLL_MS, undefined, { signal })) {
    try {
      const { over, last, left } = await poll();
      reached = Date.now();
      if (over) return last && { run: last, tasks: [...tasks.values()], left };
    } catch (error) {
      const passing = (['unavailable', 'broken-roadmap', 'not-found'] as const).some((code) =>
        isRefusal(error, code),
      );
      if (!passing || Date.now() - reached > PATIENCE_MS) throw error;
    }
  }
}
