import { randomBytes } from 'node:crypto';
import { Refusal } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import { findFault, quoted } from './faults.js';
import { isOpen } from './graph.js';
import { awaitReplacement, bypass } from './needs.js';
import type { Roadmap, Task } from './schema.js';

// Each function takes an id or a unique prefix of one, and gives a new roadmap or throws a Refusal.

/** What a person sets on a task, beside its description. */
export const EDITABLE = [
  'runner',
  'model',
  'check',
  'hooks',
  'oneshot',
  'parent',
  'parent_tasks_file',
  'needs',
  'category',
  'criteria',
  'files',
] as const satisfies (keyof Task)[];

/** What `editTask` may change. A key that is absent or undefined stays; an empty text or null clears it. */
export type TaskEdit = { readonly [Key in (typeof EDITABLE)[number]]?: Task[Key] | null } & {
  readonly description?: string;
};

const FEEDBACK = 'Feedback: ';
const NOT_RUNNING = { attempt_id: undefined, requested_status: undefined } satisfies Partial<Task>;
const NO_OUTCOME = {
  ...NOT_RUNNING,
  verdict: undefined,
  waiver: undefined,
  warnings: undefined,
  reason: undefined,
  question: undefined,
  completed_at: undefined,
  superseded_at: undefined,
  superseded_reason: undefined,
  needed_by: undefined,
} satisfies Partial<Task>;

export function findTask({ tasks }: Roadmap, idOrPrefix: string): Task {
  const wanted = idOrPrefix.trim();
  if (!wanted) throw new Refusal('invalid', 'The task id is empty. `lemming status` lists the ids.');
  const exact = tasks.find(({ id }) => id === wanted);
  if (exact) return exact;
  const matches = tasks.filter(({ id }) => id.startsWith(wanted));
  const [match, other] = matches;
  if (!match)
    throw new Refusal('not-found', `Task ${quoted(wanted)} not found. \`lemming status\` lists the ids.`);
  if (!other) return match;
  const some = matches.slice(0, 5).map(({ id }) => quoted(id));
  throw new Refusal(
    'invalid',
    `The id ${quoted(wanted)} is ambiguous: it fits ${matches.length} tasks, such as ${some.join(', ')}. Give more of it.`,
  );
}

/** Eight hex digits. The first is a letter, so that no reader of YAML or shell output takes it for a number. */
export function newTaskId({ tasks }: Roadmap): string {
  for (;;) {
    const fresh = randomBytes(4).toString('hex');
    if (/^[a-f]/.test(fresh) && !tasks.some(({ id }) => id === fresh)) return fresh;
  }
}

/** `index` counts all tasks from 0; -1 or none is the end. */
export function addTask(
  roadmap: Roadmap,
  fields: Partial<Task> & Pick<Task, 'id' | 'description'>,
  index = -1,
): Roadmap {
  const description = filled(fields.description, 'description');
  const task = patched(
    { id: fields.id, description, status: 'pending', attempts: 0, progress: [], created_at: now() },
    defined({ ...fields, description, needs: fields.needs && wholeIds(roadmap, fields.needs) }),
  );
  const tasks = roadmap.tasks.toSpliced(position(index, roadmap.tasks.length), 0, task);
  const replaced = task.parent ? tasks.find(({ id }) => id === task.parent) : undefined;
  return sound(roadmap, replaced?.status === 'superseded' ? awaitReplacement(tasks, replaced, task) : tasks);
}

/** Applies no rules. A key whose value is undefined is removed. */
export function patchTask(roadmap: Roadmap, id: string, patch: Partial<Task>): Roadmap {
  const task = findTask(roadmap, id);
  return { ...roadmap, tasks: roadmap.tasks.with(roadmap.tasks.indexOf(task), patched(task, patch)) };
}

export function editTask(roadmap: Roadmap, id: string, edit: TaskEdit): Roadmap {
  const task = findTask(roadmap, id);
  const description = edit.description === undefined ? undefined : filled(edit.description, 'description');
  if (task.status === 'completed' && description !== undefined && description !== task.description.trim()) {
    throw notNow(task, 'To change its description, run `lemming uncomplete` on it first.');
  }
  const given = defined({ ...edit, description, needs: edit.needs && wholeIds(roadmap, edit.needs) });
  const patch = Object.fromEntries(Object.entries(given).map(([key, value]) => [key, value || undefined]));
  return sound(roadmap, patchTask(roadmap, task.id, patch).tasks);
}

/** `index` is the task's place afterwards, as for `addTask`. */
export function moveTask(roadmap: Roadmap, id: string, index: number): Roadmap {
  const task = findTask(roadmap, id);
  const others = roadmap.tasks.filter((other) => other !== task);
  const place = index === roadmap.tasks.length ? -1 : index;
  return sound(roadmap, others.toSpliced(position(place, others.length), 0, task));
}

/** Deleting a running task ends its attempt, as cancelling does. */
export function deleteTasks(roadmap: Roadmap, ids: readonly string[]): Roadmap {
  const gone = new Set(wholeIds(roadmap, ids));
  return sound(
    roadmap,
    bypass(roadmap.tasks, gone).filter(({ id }) => !gone.has(id)),
  );
}

export function addProgress(roadmap: Roadmap, id: string, text: string): Roadmap {
  return patchTask(roadmap, id, { progress: [...findTask(roadmap, id).progress, filled(text, 'note')] });
}

/** `index` counts from 0. */
export function editProgress(roadmap: Roadmap, id: string, index: number, text: string): Roadmap {
  return patchTask(roadmap, id, {
    progress: notesWith(roadmap, id, index).with(index, filled(text, 'note')),
  });
}

export function deleteProgress(roadmap: Roadmap, id: string, index: number): Roadmap {
  return patchTask(roadmap, id, { progress: notesWith(roadmap, id, index).toSpliced(index, 1) });
}

/** On a running task this is a request, which the check decides. Any other task is completed unchecked. */
export function completeTask(roadmap: Roadmap, id: string, waiver?: string): Roadmap {
  const task = findTask(roadmap, id);
  const reason = waiver === undefined ? undefined : filled(waiver, 'reason for the waiver');
  if (task.status === 'completed') return roadmap;
  if (task.status === 'in_progress') {
    return patchTask(roadmap, id, { requested_status: 'completed', waiver: reason, reason: undefined });
  }
  const verdict = reason ? 'waived' : 'unchecked';
  return patchTask(roadmap, id, {
    ...NO_OUTCOME,
    status: 'completed',
    verdict,
    waiver: reason,
    completed_at: now(),
  });
}

/** On a running task this is a request, which takes effect when its agent ends. */
export function failTask(roadmap: Roadmap, id: string, why?: string): Roadmap {
  const task = findTask(roadmap, id);
  const reason = why?.trim() || undefined;
  if (task.status === 'in_progress') {
    return patchTask(roadmap, id, { requested_status: 'failed', reason, waiver: undefined });
  }
  if (task.status === 'failed') return reason ? patchTask(roadmap, id, { reason }) : roadmap;
  if (task.status === 'completed')
    throw notNow(task, 'Run `lemming revert` or `lemming uncomplete` on it first.');
  return patchTask(roadmap, id, { ...NO_OUTCOME, status: 'failed', reason, completed_at: now() });
}

export function cancelTask(roadmap: Roadmap, id: string): Roadmap {
  const task = findTask(roadmap, id);
  if (task.status === 'completed') throw notNow(task, '`lemming revert` undoes its change.');
  if (task.status === 'superseded') throw notNow(task, 'It will not run.');
  return patchTask(roadmap, id, { ...NOT_RUNNING, status: 'cancelled', question: undefined });
}

/** Back to pending with all attempts ahead of it. Its notes stay. */
export function uncompleteTask(roadmap: Roadmap, id: string): Roadmap {
  return sound(roadmap, patchTask(roadmap, id, { ...NO_OUTCOME, status: 'pending', attempts: 0 }).tasks);
}

/** Pending again, with a person's feedback as a note. */
export function retryTask(roadmap: Roadmap, id: string, feedback?: string): Roadmap {
  const task = findTask(roadmap, id);
  if (task.status === 'in_progress')
    throw new Refusal('conflict', `Task ${task.id} is running. Wait for it, or cancel it first.`);
  const pending = uncompleteTask(roadmap, task.id);
  return feedback ? addProgress(pending, task.id, FEEDBACK + feedback) : pending;
}

export function lastFeedback({ progress }: Task): string | undefined {
  return progress.findLast((note) => note.startsWith(FEEDBACK));
}

/** As if it had just been added. The new time tells this from an old copy of the file, which also lacks the work. */
export function resetTask(roadmap: Roadmap, id: string): Roadmap {
  return patchTask(uncompleteTask(roadmap, id), id, {
    progress: [],
    created_at: now(),
    commit: undefined,
    tokens: undefined,
    cost: undefined,
    started_at: undefined,
    last_started_at: undefined,
    run_time: undefined,
  });
}

/** Whoever needed the task now needs what it waited for, and its replacements: the tasks whose parent it is. */
export function supersedeTask(roadmap: Roadmap, id: string, reason: string): Roadmap {
  const task = findTask(roadmap, id);
  if (task.status === 'completed') throw notNow(task, 'Add a task that changes its work instead.');
  const dependants = roadmap.tasks.filter(({ needs }) => needs?.includes(task.id)).map((other) => other.id);
  const next = patchTask({ ...roadmap, tasks: bypass(roadmap.tasks, new Set([task.id])) }, task.id, {
    ...NOT_RUNNING,
    status: 'superseded',
    question: undefined,
    superseded_at: now(),
    superseded_reason: filled(reason, 'reason'),
    needed_by: dependants.length > 0 ? dependants : task.needed_by,
  });
  const old = findTask(next, task.id);
  const replacements = next.tasks.filter((other) => other.parent === task.id && isOpen(other));
  return sound(
    roadmap,
    replacements.reduce((tasks, replacement) => awaitReplacement(tasks, old, replacement), next.tasks),
  );
}

/** Puts a blocked task back in the queue, with the question and its answer as a note. */
export function answerTask(roadmap: Roadmap, id: string, answer: string): Roadmap {
  const task = findTask(roadmap, id);
  if (task.status !== 'blocked')
    throw notNow(task, 'Only a blocked task takes an answer; `lemming progress` adds a note.');
  const asked = task.question ? `Question: ${task.question}\n` : '';
  const noted = addProgress(roadmap, id, `${asked}Answer: ${filled(answer, 'answer')}`);
  return patchTask(noted, id, { ...NO_OUTCOME, status: 'pending' });
}

export function setContext(roadmap: Roadmap, context: string): Roadmap {
  return { ...roadmap, context: context.replaceAll('\r\n', '\n').trim() };
}

function patched(task: Task, patch: Partial<Task>): Task {
  const { id, description, status, attempts, progress } = task;
  return { id, description, status, attempts, progress, ...defined({ ...task, ...patch }) };
}

function defined<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined),
  ) as Partial<Fields>;
}

function sound(roadmap: Roadmap, tasks: readonly Task[]): Roadmap {
  const fault = findFault(tasks);
  if (fault) throw new Refusal('invalid', fault.message);
  return { ...roadmap, tasks };
}

function wholeIds(roadmap: Roadmap, ids: readonly string[]): string[] {
  const known = new Set(ids.length > 0 ? roadmap.tasks.map(({ id }) => id) : []);
  return [...new Set(ids.map((id) => (known.has(id) ? id : findTask(roadmap, id).id)))];
}

function position(index: number, last: number): number {
  if (index === -1) return last;
  if (Number.isInteger(index) && index >= 0 && index <= last) return index;
  throw new Refusal('invalid', `Index ${index} is out of range. Give 0 to ${last}, or -1 for the end.`);
}

function notesWith(roadmap: Roadmap, id: string, index: number): string[] {
  const task = findTask(roadmap, id);
  if (task.progress[index] !== undefined) return task.progress;
  throw new Refusal(
    'not-found',
    `Task ${quoted(task.id)} has no note ${index}. \`lemming progress list\` numbers them.`,
  );
}

function filled(text: string, what: string): string {
  const trimmed = text.replaceAll('\r\n', '\n').trim();
  if (!trimmed) throw new Refusal('invalid', `The ${what} is empty. Give some text.`);
  return trimmed;
}

function notNow(task: Task, remedy: string): Refusal {
  return new Refusal('conflict', `Task ${quoted(task.id)} is ${task.status.replace('_', ' ')}. ${remedy}`);
}
