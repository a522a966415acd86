import { isRefusal } from '@lemming/base/refusal.js';
import type { Roadmap, Task } from '@lemming/roadmap/schema.js';
import { findTask } from '@lemming/roadmap/transitions.js';
import type { Call } from './handler.js';

export async function readTask(call: Call, idOrPrefix: string): Promise<Task> {
  return findTask(await call.read(), idOrPrefix);
}

/** Finds the task under the roadmap's lock, so that what `change` checks still holds when it is written. */
export async function changeTask(
  call: Call,
  idOrPrefix: string,
  change: (roadmap: Roadmap, task: Task) => Roadmap,
): Promise<Task> {
  const changed = await call.update((roadmap) => change(roadmap, findTask(roadmap, idOrPrefix)));
  return findTask(changed, idOrPrefix);
}

/** Makes a change and then, if asked, starts the loop. A loop that cannot start does not undo the change. */
export async function thenStart(
  call: Call,
  start: boolean | undefined,
  change: () => Promise<Task>,
): Promise<Task & { not_started?: string }> {
  if (!start) return change();
  call.host();
  const task = await change();
  try {
    await (await import('./seldom.part.js')).start(call, {});
    return task;
  } catch (error) {
    if (isRefusal(error, 'conflict')) return task;
    if (isRefusal(error)) return { ...task, not_started: error.message };
    throw error;
  }
}
