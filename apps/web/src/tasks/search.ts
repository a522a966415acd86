import type { Task } from '@lemming/roadmap/schema.js';

const searchable = new WeakMap<Task, string>();

/** Tasks with every word in their id, description or notes. */
export function searchTasks(tasks: readonly Task[], query: string): readonly Task[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return tasks;
  return tasks.filter((task) => {
    const text =
      searchable.get(task) ?? [task.id, task.description, ...task.progress].join('\n').toLowerCase();
    searchable.set(task, text);
    return words.every((word) => text.includes(word));
  });
}
