import * as z from 'zod';
import { statusSchema, taskSchema, verdictSchema } from '@lemming/roadmap/schema.js';
import { ANY_ROLE, type Contracts, WRITING_ROLES } from '../contract.js';
import { oneTask, pageOf, paging, someText, startFlag, taskId } from './fields.js';
import { listedTask, startedTask } from './task-fields.js';

const needs = () =>
  z.array(taskId()).describe('The tasks that it waits for. Without the field it waits for all above it.');

const hooks = () => z.array(someText()).describe("Its review hooks, in place of the project's. `*` is all.");
const oneshot = () => z.boolean().describe('Run no hook for it, unless it fails.');

const editable = () =>
  z
    .strictObject({
      description: someText(),
      needs: needs().nullable(),
      runner: someText().nullable(),
      model: someText().nullable(),
      check: someText().nullable(),
      hooks: hooks().nullable(),
      oneshot: oneshot(),
      parent: someText().nullable(),
      parent_tasks_file: someText().nullable(),
    })
    .partial();

const position = () => ({
  index: z.int().min(-1).optional().describe('Its place in the roadmap, from 0. -1 is the end.'),
  before: taskId().optional().describe('Put it just above this task.'),
  after: taskId().optional().describe('Put it just below this task.'),
});

const deleted = () => z.object({ deleted: z.array(z.string()) });

export const tasks = {
  listTasks: {
    summary: 'Search and page through tasks',
    access: 'read',
    roles: ANY_ROLE,
    input: () =>
      z.strictObject({
        status: z.array(statusSchema).optional(),
        verdict: verdictSchema.optional(),
        q: z.string().optional().describe('Words that must all be in the id, description or notes.'),
        order: z
          .enum(['roadmap', 'recent'])
          .default('roadmap')
          .describe('`recent` puts running tasks first, then those that were worked on last.'),
        ...paging(),
      }),
    output: () => pageOf(listedTask()),
  },
  addTask: {
    summary: 'Add a task. An attempt cannot give it a runner, model, check or hooks',
    access: 'full',
    roles: WRITING_ROLES,
    input: () =>
      z.strictObject({
        description: someText(),
        needs: needs().optional(),
        runner: someText().optional(),
        model: someText().optional(),
        check: someText().optional(),
        hooks: hooks().optional(),
        oneshot: oneshot().optional(),
        parent: someText().optional(),
        parent_tasks_file: someText().optional(),
        ...position(),
        start: startFlag(),
      }),
    output: startedTask,
  },
  deleteTasks: {
    summary: 'Delete all finished tasks, or all tasks and the context',
    access: 'full',
    input: () => z.strictObject({ which: z.enum(['finished', 'all']) }),
    output: deleted,
  },
  getTask: { summary: 'One task', access: 'read', roles: ANY_ROLE, input: oneTask, output: listedTask },
  editTask: {
    summary: 'Change or move a task. Null clears a field',
    access: 'full',
    roles: ['roadmap'],
    input: () =>
      editable().extend({
        id: taskId(),
        ...position(),
        seen: editable()
          .optional()
          .describe(
            'The values that the editor last saw, null for none. If one differs, this is a conflict.',
          ),
      }),
    output: () => taskSchema,
  },
  deleteTask: {
    summary: 'Delete a task with its logs and saved work',
    access: 'full',
    roles: ['roadmap'],
    input: oneTask,
    output: deleted,
  },
  waitForTask: {
    summary: 'Wait until a task has ended or needs a person',
    access: 'read',
    input: () =>
      oneTask().extend({
        timeout: z.number().nonnegative().max(600).default(30).describe('Seconds. Call again if it ran out.'),
      }),
    output: () =>
      z.object({
        ended: z.boolean(),
        running: z
          .boolean()
          .describe('Whether the roadmap has a loop. Without one, a pending task will not end.'),
        task: taskSchema,
      }),
  },
} as const satisfies Contracts<'tasks'>;
