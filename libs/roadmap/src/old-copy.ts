import { findFault } from './faults.js';
import type { Roadmap, Status, Task } from './schema.js';
import { EDITABLE } from './transitions.js';

/** A task does not leave these by itself, so in an old copy they are a person's new word. */
const SETTLED = new Set<Status>(['completed', 'cancelled', 'superseded']);

/**
 * An editor that saves an old buffer takes back all that was written since it loaded the file, and finished tasks
 * would be done again. This puts back what `known` has gained since `from`, and keeps what the person typed.
 *
 * The proof of an old copy is a task that has gone back in time, past everything else in the file. Without
 * that proof the result is `saved` itself.
 */
export function withLostWrites(saved: Roadmap, known: Roadmap, from: number): Roadmap {
  if (saved === known) return saved;
  const copiedAt = saved.tasks.reduce((time, task) => Math.max(time, lastEvent(task)), from);
  const newer = new Map(
    known.tasks.filter((task) => lastEvent(task) > copiedAt).map((task) => [task.id, task]),
  );
  if (!saved.tasks.some((task) => wentBack(task, newer.get(task.id)))) return saved;

  const tasks = saved.tasks.map((task) => caughtUp(task, newer.get(task.id)));
  const added = ({ created_at = 0 }: Task): boolean => created_at > copiedAt;
  const sound = [withMissing(tasks, known.tasks, added), tasks].find((list) => !findFault(list));
  return sound ? { ...saved, tasks: sound } : saved;
}

function lastEvent({
  created_at = 0,
  last_started_at = 0,
  completed_at = 0,
  superseded_at = 0,
}: Task): number {
  return Math.max(created_at, last_started_at, completed_at, superseded_at);
}

/** A task that was reworded is a new request, which no earlier work answers. */
function isSameRequest(task: Task, newer: Task | undefined): newer is Task {
  return newer?.description === task.description && !SETTLED.has(task.status);
}

function wentBack(task: Task, newer: Task | undefined): boolean {
  if (!isSameRequest(task, newer)) return false;
  const [started, known] = [task.last_started_at ?? 0, newer.last_started_at ?? 0];
  return started < known || (started === known && task.status === 'in_progress' && !newer.attempt_id);
}

function caughtUp(task: Task, newer: Task | undefined): Task {
  if (!isSameRequest(task, newer)) return task;
  const noted = new Set(newer.progress);
  const progress = [...newer.progress, ...task.progress.filter((note) => !noted.has(note))];
  return { ...newer, ...Object.fromEntries(EDITABLE.map((key) => [key, task[key]])), progress };
}

/** Each missing task goes back below the nearest one above it that is still there. */
function withMissing(
  tasks: readonly Task[],
  known: readonly Task[],
  wanted: (task: Task) => boolean,
): Task[] {
  const top: Task[] = [];
  const groups = new Map(tasks.map((task) => [task.id, [task]]));
  let group = top;
  for (const task of known) {
    const own = groups.get(task.id);
    if (own) group = own;
    else if (wanted(task)) group.push(task);
  }
  return [top, ...groups.values()].flat();
}
