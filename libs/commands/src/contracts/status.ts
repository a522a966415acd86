import * as z from 'zod';
import { taskSchema } from '@lemming/roadmap/schema.js';
import { type Contracts, WRITING_ROLES } from '../contract.js';
import { nothing, oneTask, someText, startFlag } from './fields.js';
import { startedTask } from './task-fields.js';

const task = () => taskSchema;

export const status = {
  completeTask: {
    summary: 'Mark a task completed. On a running task this is a request, and the check decides',
    access: 'full',
    roles: WRITING_ROLES,
    input: () =>
      oneTask().extend({
        waive: someText().optional().describe('Why it should land although the check fails.'),
      }),
    output: task,
  },
  failTask: {
    summary: 'Mark a task failed, with no retry',
    access: 'full',
    roles: ['task', 'review'],
    input: () => oneTask().extend({ reason: someText().optional() }),
    output: task,
  },
  rejectTask: {
    summary: "Send the change under review back to the task's agent, for another attempt",
    access: 'attempt',
    roles: ['review'],
    input: () => oneTask().extend({ reason: someText() }),
    output: task,
  },
  cancelTask: {
    summary: 'Cancel a task, and end its agent if it is running',
    access: 'full',
    roles: ['roadmap'],
    input: oneTask,
    output: task,
  },
  resetTask: {
    summary: 'Make a task pending again, without its attempts, notes, log and saved work',
    access: 'full',
    input: oneTask,
    output: task,
  },
  uncompleteTask: {
    summary: 'Make a finished task pending again, keeping its notes',
    access: 'full',
    input: oneTask,
    output: task,
  },
  supersedeTask: {
    summary: 'Retire a task in favour of those that name it as their parent',
    access: 'full',
    roles: ['roadmap'],
    input: () => oneTask().extend({ reason: someText() }),
    output: task,
  },
  answerTask: {
    summary: "Answer a blocked task's question, so that it goes on",
    access: 'full',
    input: () => oneTask().extend({ text: someText(), start: startFlag() }),
    output: startedTask,
  },
  retryTask: {
    summary: 'Try a task again from its saved work, with feedback as a note',
    access: 'full',
    input: () => oneTask().extend({ feedback: someText().optional(), start: startFlag() }),
    output: startedTask,
  },
  ask: {
    summary: "Block the attempt's task until a person answers",
    access: 'attempt',
    roles: ['task', 'review'],
    input: () => z.strictObject({ question: someText() }),
    output: nothing,
  },
  submit: {
    summary: "Hand in the structured result that the attempt's prompt asked for",
    access: 'attempt',
    roles: ['task', 'review', 'reader'],
    input: () => z.strictObject({ result: z.unknown() }),
    output: nothing,
  },
} as const satisfies Contracts<'status'>;
