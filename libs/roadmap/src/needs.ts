import { directWaits, findCycle, isOpen } from './graph.js';
import type { Task } from './schema.js';

/** Takes tasks that are going away out of all `needs`. Whoever needed an unfinished one inherits what it waited for. */
export function bypass(tasks: readonly Task[], gone: ReadonlySet<string>): Task[] {
  const waits = directWaits(tasks, isOpen);
  const inherited = new Map<string, readonly string[]>();
  for (const task of tasks) {
    if (!gone.has(task.id) || task.status === 'completed') continue;
    inherited.set(task.id, task.needs ?? waits.get(task)?.map(({ id }) => id) ?? []);
  }
  return tasks.map((task) => {
    if (!task.needs?.some((id) => gone.has(id))) return task;
    const needs = new Set(task.needs);
    for (const id of needs) for (const other of inherited.get(id) ?? []) needs.add(other);
    return { ...task, needs: [...needs].filter((id) => !gone.has(id) && id !== task.id) };
  });
}

/**
 * Makes the tasks that needed a superseded task wait for one of its replacements. A replacement that would itself
 * wait for them by its place in the list moves up to the superseded task, or else takes over that task's needs.
 * One that names them in its own needs is meant to come after them, and stays so.
 */
export function awaitReplacement(tasks: readonly Task[], old: Task, replacement: Task): readonly Task[] {
  const dependants = new Set(old.needed_by);
  const waitsNow = (task: Task): boolean =>
    dependants.has(task.id) && isOpen(task) && task.parent !== old.id && task.needs !== undefined;
  if (!tasks.some(waitsNow)) return tasks;
  const linked = tasks.map((task) =>
    waitsNow(task) ? { ...task, needs: [...new Set([...(task.needs ?? []), replacement.id])] } : task,
  );

  const others = linked.filter(({ id }) => id !== replacement.id);
  const oldIndex = others.findIndex(({ id }) => id === old.id);
  const after = others.findIndex((task, index) => index > oldIndex && task.parent !== old.id);
  const place = after < 0 ? others.length : after;
  const choices = [
    linked,
    others.toSpliced(place, 0, replacement),
    others.toSpliced(place, 0, { ...replacement, needs: replacement.needs ?? old.needs ?? [] }),
  ];
  return choices.find((choice) => !findCycle(choice)) ?? tasks;
}
