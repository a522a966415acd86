import { findCycle } from './graph.js';
import type { Task } from './schema.js';

/** Why a list of tasks cannot be a roadmap, and where. */
export interface Fault {
  readonly index: number;
  readonly field: 'id' | 'needs';
  readonly message: string;
}

const NAMED_IN_CYCLE = 8;

/** The first duplicate id, unknown need or cycle. */
export function findFault(tasks: readonly Task[]): Fault | undefined {
  const ids = new Set<string>();
  const twin = tasks.findIndex(({ id }) => ids.size === ids.add(id).size);
  if (twin >= 0) {
    const message = `Duplicate id ${quoted(tasks[twin]?.id ?? '')}. Give each task its own.`;
    return { index: twin, field: 'id', message };
  }
  for (const [index, task] of tasks.entries()) {
    const unknown = task.needs?.find((id) => !ids.has(id));
    if (unknown === undefined) continue;
    const message = `Task ${quoted(task.id)} needs ${quoted(unknown)}, which is an unknown id. Correct or remove it.`;
    return { index, field: 'needs', message };
  }
  const cycle = findCycle(tasks);
  if (!cycle) return undefined;
  const names = cycle.slice(0, NAMED_IN_CYCLE).map(({ id }) => quoted(id));
  const circle = [...names, cycle.length > NAMED_IN_CYCLE ? '…' : names[0]].join(' → ');
  const remedy = cycle.every((task) => task.needs)
    ? 'Remove one of these needs.'
    : 'A task without needs waits for all above it, so move one or give it needs.';
  return {
    index: tasks.findIndex((task) => task.needs && cycle.includes(task)),
    field: 'needs',
    message: `Circular needs: ${circle} wait for each other in a cycle. ${remedy}`,
  };
}

/** Someone's text, made fit for a one-line message. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 60)}…` : text);
}
