import type { AttemptRequest } from '@lemming/engine/state/attempt-record.js';
import type { Task } from '@lemming/roadmap/schema.js';
import {
  answerTask,
  cancelTask,
  completeTask,
  failTask,
  resetTask,
  retryTask,
  supersedeTask,
  uncompleteTask,
} from '@lemming/roadmap/transitions.js';
import { guardOther, guardOwn } from '../access.js';
import { changeTask, readTask, thenStart } from '../change-task.js';
import { status as contracts } from '../contracts/status.js';
import { type Call, implement } from '../handler.js';

async function requestEnd(call: Call, id: string, request: AttemptRequest): Promise<Task> {
  const task = await readTask(call, id);
  guardOwn(call.attempt, task);
  call.attempt?.request(request);
  return task;
}

export const operation = implement<'status'>(contracts, {
  completeTask: ({ id, waive }, call) =>
    call.attempt
      ? requestEnd(call, id, { kind: 'complete', waiver: waive })
      : changeTask(call, id, (roadmap, task) => completeTask(roadmap, task.id, waive)),

  failTask: ({ id, reason }, call) =>
    call.attempt
      ? requestEnd(call, id, { kind: 'fail', reason })
      : changeTask(call, id, (roadmap, task) => failTask(roadmap, task.id, reason)),

  rejectTask: ({ id, reason }, call) => requestEnd(call, id, { kind: 'reject', reason }),

  cancelTask: ({ id }, call) =>
    changeTask(call, id, (roadmap, task) => {
      guardOther(call.attempt, task);
      return cancelTask(roadmap, task.id);
    }),

  async resetTask({ id }, call) {
    const task = await changeTask(call, id, (roadmap, found) => resetTask(roadmap, found.id));
    (await import('@lemming/engine/review/forget.js')).forgetTask(call.project, task.id);
    return task;
  },

  uncompleteTask: ({ id }, call) => changeTask(call, id, (roadmap, task) => uncompleteTask(roadmap, task.id)),

  supersedeTask: ({ id, reason }, call) =>
    changeTask(call, id, (roadmap, task) => {
      guardOther(call.attempt, task, ['pending', 'failed']);
      return supersedeTask(roadmap, task.id, reason);
    }),

  answerTask: ({ id, text, start }, call) =>
    thenStart(call, start, () => changeTask(call, id, (roadmap, task) => answerTask(roadmap, task.id, text))),

  retryTask: ({ id, feedback, start }, call) =>
    thenStart(call, start, () =>
      changeTask(call, id, (roadmap, task) => retryTask(roadmap, task.id, feedback)),
    ),

  ask({ question }, { attempt }) {
    attempt?.request({ kind: 'ask', question });
    return {};
  },

  submit({ result }, { attempt }) {
    attempt?.submit(result);
    return {};
  },
});
