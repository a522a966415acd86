import type { Project } from '@lemming/roadmap/project.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { findTask } from '@lemming/roadmap/transitions.js';

/** A blocked task counts as ended, since nothing more happens until a person acts. */
export async function waitForEnd(
  project: Project,
  id: string,
  seconds: number,
  signal?: AbortSignal,
): Promise<{ ended: boolean; running: boolean; task: Task }> {
  const { store } = project;
  const { isRunning } = await import('@lemming/engine/state/run-state.js');
  const over = new AbortController();
  let wake = (): void => undefined;
  const giveUp = (): void => {
    over.abort();
    wake();
  };
  const timer = setTimeout(giveUp, seconds * 1000);
  signal?.addEventListener('abort', giveUp, { signal: over.signal });
  store.watch(() => wake(), over.signal);
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      // Asked first, so that a loop which ends between the two looks has left its result.
      const running = isRunning(project);
      const task = findTask(await store.read(), id);
      const ended = task.status !== 'pending' && task.status !== 'in_progress';
      if (ended || over.signal.aborted || signal?.aborted) return { ended, running, task };
      await changed;
    }
  } finally {
    clearTimeout(timer);
    over.abort();
  }
}
