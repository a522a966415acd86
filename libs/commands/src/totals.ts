import { isRefusal } from '@lemming/base/refusal.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { Status, Task, Verdict } from '@lemming/roadmap/schema.js';

export const FINISHED: readonly Status[] = ['completed', 'cancelled', 'superseded'];

export function totalsOf(tasks: readonly Task[]) {
  const counts: Record<Status, number> = {
    pending: 0,
    in_progress: 0,
    completed: 0,
    failed: 0,
    cancelled: 0,
    superseded: 0,
    blocked: 0,
  };
  const verdicts: Record<Verdict, number> = { verified: 0, waived: 0, unchecked: 0 };
  const spend: { tokens: number; cost?: number } = { tokens: 0 };
  for (const task of tasks) {
    counts[task.status]++;
    if (task.status === 'completed') verdicts[task.verdict ?? 'unchecked']++;
    spend.tokens += task.tokens ?? 0;
    if (task.cost !== undefined) spend.cost = (spend.cost ?? 0) + task.cost;
  }
  return { counts, verdicts, spend };
}

/** For a list, which one broken roadmap must not spoil. */
export async function readTotals({
  store,
}: Project): Promise<ReturnType<typeof totalsOf> & { problem?: string }> {
  try {
    return totalsOf((await store.read()).tasks);
  } catch (error) {
    if (isRefusal(error)) return { ...totalsOf([]), problem: error.message };
    throw error;
  }
}
