import { Refusal } from '@lemming/base/refusal.js';
import type { AttemptAccess } from '@lemming/engine/services.js';
import type { Status, Task } from '@lemming/roadmap/schema.js';
import type { Contract } from './contract.js';
import type { Caller } from './host.js';

const MAY: Record<AttemptAccess['role'], string> = {
  task: "A task's agent may only read the roadmap, note progress, ask, add tasks and end its own task.",
  review:
    'A review hook may only read the roadmap, note progress, ask, add tasks, and reject or fail its own task.',
  roadmap: 'A roadmap hook may only note progress, add tasks, edit pending ones and supersede failed ones.',
  reader: 'This attempt may only read the roadmap and submit its result.',
};

export function admit(caller: Caller, { access, roles = [] }: Pick<Contract, 'access' | 'roles'>): void {
  if (typeof caller !== 'string') {
    if (!roles.includes(caller.role)) throw new Refusal('forbidden', MAY[caller.role]);
  } else if (access === 'attempt') {
    throw new Refusal('forbidden', 'Only an agent or hook that is working on a task can do this.');
  } else if (access === 'full' && caller === 'read') {
    throw new Refusal('forbidden', 'This token is read-only. Use a full one.');
  }
}

/** Whatever chooses a program, a model or a judge is the operator's to set. */
export function guardFields(
  attempt: AttemptAccess | undefined,
  input: Readonly<Record<string, unknown>>,
): void {
  const field =
    attempt &&
    ['runner', 'model', 'check', 'hooks', 'oneshot', 'start'].find((key) => input[key] !== undefined);
  if (field) throw new Refusal('forbidden', `An attempt cannot set "${field}". Leave it out.`);
}

export function guardOwn(attempt: AttemptAccess | undefined, task: Task): void {
  if (!attempt || task.id === attempt.taskId) return;
  throw new Refusal('forbidden', `An attempt can end only its own task, which is ${attempt.taskId}.`);
}

/** A roadmap hook may change any task in one of these states, and an agent only one that its task added. */
export function guardOther(
  attempt: AttemptAccess | undefined,
  task: Task,
  statuses: readonly Status[] = ['pending'],
): void {
  if (!attempt) return;
  if (attempt.role !== 'roadmap' && task.parent !== attempt.taskId) {
    throw new Refusal(
      'forbidden',
      `Task ${task.id} was not added by this attempt's task, ${attempt.taskId}.`,
    );
  }
  if (!statuses.includes(task.status)) {
    const allowed = statuses.join(' or ');
    throw new Refusal(
      'forbidden',
      `Task ${task.id} is ${task.status}; an attempt can do this only to a ${allowed} one.`,
    );
  }
}
