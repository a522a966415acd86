import { waves } from '@lemming/roadmap/graph.js';
import type { Roadmap, Task } from '@lemming/roadmap/schema.js';
import type { Output } from './catalog.js';
import { FINISHED } from './totals.js';

/** Adds to a task what only its whole roadmap can tell. That is worked out once, and only if it is needed. */
export function listing(roadmap: Roadmap): (task: Task) => Output<'getTask'> {
  let places: Map<Task, number> | undefined;
  let waveOf: Map<string, number> | undefined;
  return (task) => ({
    ...task,
    index: (places ??= new Map(roadmap.tasks.map((each, index) => [each, index]))).get(task) ?? -1,
    wave: FINISHED.includes(task.status) ? undefined : (waveOf ??= waves(roadmap)).get(task.id),
  });
}

/** Running tasks first, then those that were worked on last. */
export function byRecency(tasks: readonly Task[]): Task[] {
  const running = (task: Task): number => Number(task.status === 'in_progress');
  const time = (task: Task): number => Math.max(task.completed_at ?? 0, task.last_started_at ?? 0);
  return tasks.toReversed().sort((a, b) => running(b) - running(a) || time(b) - time(a));
}

export function page<T>(all: readonly T[], { offset, limit }: { offset: number; limit: number }) {
  const end = offset + limit;
  return { items: all.slice(offset, end), total: all.length, next: end < all.length ? end : undefined };
}

/** Whether a text holds every word of a search, in any letter case. */
export function searchFor(query = ''): (text: string) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (text) => {
    const lower = text.toLowerCase();
    return words.every((word) => lower.includes(word));
  };
}
