import type { Roadmap, Status, Task } from './schema.js';

export interface RunFacts {
  /** Tasks that failed in this run. */
  readonly failed: ReadonlySet<string>;
  readonly keepGoing: boolean;
  /** Tasks that have ended but whose roadmap hook is still due. They count as unfinished. */
  readonly settling: ReadonlySet<string>;
}

const OPEN: ReadonlySet<Status> = new Set(['pending', 'in_progress', 'blocked']);

/** Whether a task is still to be done. */
export function isOpen(task: Task): boolean {
  return OPEN.has(task.status);
}

/** The pending tasks that may start now, in roadmap order. */
export function readyTasks({ tasks }: Roadmap, { failed, keepGoing, settling }: RunFacts): Task[] {
  const needsOf = resolveNeeds(tasks);
  const holdsBack = (task: Task): boolean =>
    isOpen(task) || settling.has(task.id) || (task.status === 'failed' && failed.has(task.id) && !keepGoing);
  const isMet = (need: Task): boolean => need.status === 'completed' && !settling.has(need.id);

  // A task that needs a passed-over failure cannot start in this run, so it is passed over with it.
  const dependants = new Map<Task, Task[]>();
  for (const task of tasks) {
    if (task.status !== 'pending') continue;
    for (const need of needsOf(task)) listAt(dependants, need).push(task);
  }
  const stranded = new Set([...dependants.keys()].filter((need) => !holdsBack(need) && !isMet(need)));
  for (const task of stranded) for (const dependant of dependants.get(task) ?? []) stranded.add(dependant);

  let clearAbove = true;
  return tasks.filter((task) => {
    const free = task.needs
      ? !task.needs.some((id) => settling.has(id)) && needsOf(task).every(isMet)
      : clearAbove;
    if (holdsBack(task) && !stranded.has(task)) clearAbove = false;
    return task.status === 'pending' && !settling.has(task.id) && free;
  });
}

/** Each task's wave, from 1: one more than the latest that it waits for. Cancelled and superseded tasks have none. */
export function waves({ tasks }: Roadmap): Map<string, number> {
  const counted = (task: Task): boolean => task.status !== 'cancelled' && task.status !== 'superseded';
  const { depths } = walk(directWaits(tasks, counted));
  return new Map(tasks.filter(counted).map((task) => [task.id, depths.get(task) ?? 1]));
}

/** Open tasks that wait for each other in a circle, each for the next, by `needs` or by their order. */
export function findCycle(tasks: readonly Task[]): Task[] | undefined {
  return tasks.some((task) => task.needs?.length) ? walk(directWaits(tasks, isOpen)).cycle : undefined;
}

/** What each counted task waits for directly. A task without `needs` stands for all above it, which keeps this linear. */
export function directWaits(tasks: readonly Task[], counted: (task: Task) => boolean): Map<Task, Task[]> {
  const needsOf = resolveNeeds(tasks);
  const waits = new Map<Task, Task[]>();
  let above: Task[] = [];
  for (const task of tasks) {
    if (!counted(task)) continue;
    waits.set(task, task.needs ? needsOf(task).filter(counted) : above);
    if (task.needs) above.push(task);
    else above = [task];
  }
  return waits;
}

/**
 * Gives the tasks that a task's `needs` stand for. A superseded task never completes, so it stands for its own
 * needs and its replacements, which are the tasks that name it as their parent.
 */
function resolveNeeds(tasks: readonly Task[]): (task: Task) => Task[] {
  let index: { byId: Map<string, Task>; children: Map<string, string[]> } | undefined;
  return (task) => {
    if (!task.needs?.length) return [];
    if (!index) {
      index = { byId: new Map(), children: new Map() };
      for (const each of tasks) {
        index.byId.set(each.id, each);
        if (each.parent && each.status !== 'cancelled') listAt(index.children, each.parent).push(each.id);
      }
    }
    const ids = new Set(task.needs);
    const needs: Task[] = [];
    for (const id of ids) {
      const need = index.byId.get(id);
      if (need?.status === 'superseded') {
        const replacements = task.parent === id ? [] : (index.children.get(id) ?? []);
        for (const other of [...(need.needs ?? []), ...replacements]) if (other !== task.id) ids.add(other);
      } else if (need) needs.push(need);
    }
    return needs;
  };
}

/** Depth first, with a stack of its own, because a chain may be as long as the roadmap. */
function walk(waits: ReadonlyMap<Task, readonly Task[]>): { depths: Map<Task, number>; cycle?: Task[] } {
  const ON_PATH = 0;
  const depths = new Map<Task, number>();
  const path: { task: Task; next: number; deepest: number }[] = [];
  const enter = (task: Task): void => {
    depths.set(task, ON_PATH);
    path.push({ task, next: 0, deepest: 0 });
  };
  let cycle: Task[] | undefined;
  for (const root of waits.keys()) {
    if (!depths.has(root)) enter(root);
    for (let step = path.at(-1); step; step = path.at(-1)) {
      const other = waits.get(step.task)?.[step.next];
      const depth = other && depths.get(other);
      if (!other) {
        depths.set(step.task, step.deepest + 1);
        path.pop();
      } else if (depth === undefined) {
        enter(other);
      } else {
        if (depth === ON_PATH) {
          cycle ??= path.slice(path.findIndex(({ task }) => task === other)).map(({ task }) => task);
        }
        step.deepest = Math.max(step.deepest, depth);
        step.next += 1;
      }
    }
  }
  return { depths, cycle };
}

function listAt<Key, Item>(lists: Map<Key, Item[]>, key: Key): Item[] {
  const list = lists.get(key) ?? [];
  lists.set(key, list);
  return list;
}
