import { isDeepStrictEqual } from 'node:util';
import type { RoadmapChange } from '@lemming/commands/live.js';
import type { Roadmap } from '@lemming/roadmap/schema.js';

/** What turns `before` into `after`. It looks only between the first and the last task that differ. */
export function changeBetween(before: Roadmap | undefined, after: Roadmap): RoadmapChange {
  const [old, now] = trimEqualEnds(before?.tasks ?? [], after.tasks);
  const oldById = new Map(old.items.map((task) => [task.id, task]));
  const ids = (tasks: Roadmap['tasks']) => tasks.map((task) => task.id);
  const [removed, inserted] = trimEqualEnds(ids(old.items), ids(now.items));
  const reordered = removed.items.length + inserted.items.length > 0;
  return {
    reset: !before,
    context: after.context === before?.context ? undefined : after.context,
    config: isDeepStrictEqual(after.config, before?.config) ? undefined : after.config,
    tasks: now.items.filter((task) => !isDeepStrictEqual(task, oldById.get(task.id))),
    order: reordered
      ? { at: old.at + removed.at, remove: removed.items.length, insert: inserted.items }
      : undefined,
  };
}

export function isEmpty({ reset, context, config, tasks, order }: RoadmapChange): boolean {
  return !reset && context === undefined && !config && tasks.length === 0 && !order;
}

function trimEqualEnds<T>(one: readonly T[], other: readonly T[]) {
  const shorter = Math.min(one.length, other.length);
  let at = 0;
  while (at < shorter && one[at] === other[at]) at++;
  let tail = 0;
  while (at + tail < shorter && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  const middle = (items: readonly T[]) => ({ at, items: items.slice(at, items.length - tail) });
  return [middle(one), middle(other)] as const;
}
