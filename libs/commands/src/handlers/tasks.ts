import { Refusal } from '@lemming/base/refusal.js';
import type { Roadmap, Status, Task } from '@lemming/roadmap/schema.js';
import {
  addTask,
  deleteTasks,
  editTask,
  findTask,
  moveTask,
  newTaskId,
  setContext,
  supersedeTask,
} from '@lemming/roadmap/transitions.js';
import { guardFields, guardOther } from '../access.js';
import { changeTask, thenStart } from '../change-task.js';
import { tasks as contracts } from '../contracts/tasks.js';
import { type Call, implement } from '../handler.js';
import { byRecency, listing, page, searchFor } from '../listed.js';
import { assertUnchanged } from '../seen.js';
import { FINISHED } from '../totals.js';
import { waitForEnd } from '../wait-for-end.js';

const ENDED: readonly Status[] = [...FINISHED, 'failed'];

interface Position {
  readonly index?: number;
  readonly before?: string;
  readonly after?: string;
}

/** The place that a task has once it is there. */
function indexOf(roadmap: Roadmap, { index, before, after }: Position, moved?: Task): number | undefined {
  if ([index, before, after].filter((given) => given !== undefined).length > 1) {
    throw new Refusal('invalid', 'Give only one of index, before and after.');
  }
  const neighbour = before ?? after;
  if (neighbour === undefined) return index;
  const task = findTask(roadmap, neighbour);
  if (task === moved) return undefined;
  return roadmap.tasks.filter((other) => other !== moved).indexOf(task) + (after === undefined ? 0 : 1);
}

/** A prefix is spelled out. A parent in another roadmap, or one that was deleted, is kept as it was given. */
function wholeParent(roadmap: Roadmap, parent: string): string {
  const [match, other] = roadmap.tasks.filter(({ id }) => id.startsWith(parent));
  return match && !other ? match.id : parent;
}

async function reviewHooks(call: Call, typed: readonly string[]): Promise<string[]> {
  return (await import('../seldom.part.js')).reviewHookNames(call, typed);
}

async function remove(
  call: Call,
  pick: (roadmap: Roadmap) => readonly Task[],
  then = (left: Roadmap) => left,
) {
  let deleted: string[] = [];
  await call.update((roadmap) => {
    deleted = pick(roadmap).map(({ id }) => id);
    return then(deleteTasks(roadmap, deleted));
  });
  const { forgetTask } = await import('@lemming/engine/review/forget.js');
  for (const id of deleted) forgetTask(call.project, id, { brief: true });
  return { deleted };
}

export const operation = implement<'tasks'>(contracts, {
  async listTasks({ status, verdict, q, order, ...paging }, call) {
    const roadmap = await call.read();
    const matches = searchFor(q);
    const found = roadmap.tasks.filter(
      (task) =>
        (!status || status.includes(task.status)) &&
        (!verdict || task.verdict === verdict) &&
        (!q || matches([task.id, task.description, ...task.progress].join('\n'))),
    );
    const shown = page(order === 'recent' ? byRecency(found) : found, paging);
    return { ...shown, items: shown.items.map(listing(roadmap)) };
  },

  addTask(input, call) {
    guardFields(call.attempt, input);
    const { index, before, after, start, parent = call.attempt?.taskId, ...fields } = input;
    return thenStart(call, start, async () => {
      const hooks = fields.hooks && (await reviewHooks(call, fields.hooks));
      let id = '';
      const changed = await call.update(
        (roadmap) => {
          id = newTaskId(roadmap);
          const task = { ...fields, id, hooks, parent: parent && wholeParent(roadmap, parent) };
          return addTask(roadmap, task, indexOf(roadmap, { index, before, after }));
        },
        { adds: 1 },
      );
      return findTask(changed, id);
    });
  },

  deleteTasks: ({ which }, call) =>
    which === 'all'
      ? remove(
          call,
          ({ tasks }) => tasks,
          (left) => setContext(left, ''),
        )
      : remove(call, ({ tasks }) => tasks.filter((task) => ENDED.includes(task.status))),

  async getTask({ id }, call) {
    const roadmap = await call.read();
    return listing(roadmap)(findTask(roadmap, id));
  },

  async editTask(input, call) {
    guardFields(call.attempt, input);
    const { id, index, before, after, seen, parent, ...fields } = input;
    const hooks = fields.hooks && (await reviewHooks(call, fields.hooks));
    return changeTask(call, id, (roadmap, task) => {
      guardOther(call.attempt, task);
      assertUnchanged(`task ${task.id}`, { ...task, description: task.description.trim() }, seen);
      const place = indexOf(roadmap, { index, before, after }, task);
      const edited = editTask(roadmap, task.id, {
        ...fields,
        hooks,
        parent: parent && wholeParent(roadmap, parent),
      });
      return place === undefined ? edited : moveTask(edited, task.id, place);
    });
  },

  async deleteTask({ id }, call) {
    const { attempt } = call;
    if (!attempt) return remove(call, (roadmap) => [findTask(roadmap, id)]);
    // A hook must not be able to destroy what a person wrote, so the task stays on record.
    const retired = await changeTask(call, id, (roadmap, task) => {
      guardOther(attempt, task);
      return supersedeTask(roadmap, task.id, `Deleted by a roadmap hook, after task ${attempt.taskId}.`);
    });
    return { deleted: [retired.id] };
  },

  waitForTask: ({ id, timeout }, call) => waitForEnd(call.project, id, timeout, call.signal),
});
