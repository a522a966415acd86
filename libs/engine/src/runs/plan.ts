import * as z from 'zod';
import { findFault } from '@lemming/roadmap/faults.js';
import type { Roadmap, Task } from '@lemming/roadmap/schema.js';
import { now } from '@lemming/base/time.js';
import type { Run } from '../loop/run.js';
import type { SideRun } from '../state/run-record.js';
import { categorySchema } from './categories.js';
import { askReader } from './reader.js';

const MOST_TASKS = 30;

export const plannedWorkSchema = z.object({
  description: z.string().trim().min(1).max(8000),
  category: categorySchema,
  criteria: z.array(z.string().trim().min(1).max(500)).min(1).max(12),
  files: z.array(z.string().max(300)).max(50).default([]),
});

const plannedTaskSchema = plannedWorkSchema.extend({
  id: z.string().regex(/^[a-z][a-z\d-]{0,39}$/),
  needs: z.array(z.string()).max(MOST_TASKS).default([]),
});

export const pendingTask = (fields: Pick<Task, 'id' | 'description'> & Partial<Task>): Task => ({
  status: 'pending',
  attempts: 0,
  progress: [],
  created_at: now(),
  ...fields,
});

function planSchema(mayAsk: boolean) {
  return z
    .object({
      categories: z.array(categorySchema).max(10).default([]),
      questions: z
        .array(z.string().trim().min(1).max(1000))
        .max(mayAsk ? 5 : 0)
        .default([]),
      tasks: z.array(plannedTaskSchema).max(MOST_TASKS),
    })
    .superRefine(({ tasks, questions }, context) => {
      const message =
        tasks.length + questions.length === 0
          ? 'give at least one task'
          : findFault(tasks.map(pendingTask))?.message;
      if (message) context.addIssue({ code: 'custom', path: ['tasks'], message });
    });
}

/** One read-only call turns the prompt into tasks, or into questions. A plan that stays invalid runs as one task. */
export async function plan(run: Run, side: SideRun): Promise<Partial<SideRun>> {
  const next = side.options.plan_only ? 'planned' : 'implement';
  const mayAsk = side.options.clarify === true && side.answers === undefined;
  const result =
    run.roadmap.last.tasks.length > 0
      ? { categories: side.categories, questions: [], tasks: [] }
      : await askReader(run, {
          name: side.answers === undefined ? '_plan' : '_plan-answered',
          title: 'Planning',
          prompt: planPrompt(run.roadmap.last, side, mayAsk),
          schema: planSchema(mayAsk),
        });
  if (result?.questions.length) return { phase: 'clarify', questions: result.questions };

  const tasks = result?.tasks.map(pendingTask) ?? [pendingTask({ id: 'goal', description: side.prompt })];
  await run.patiently(run.signal, () =>
    run.roadmap.update((roadmap) =>
      roadmap.tasks.length > 0
        ? roadmap
        : { ...roadmap, tasks, context: [roadmap.context, clarified(side)].join('\n\n').trim() },
    ),
  );
  const categories = [
    ...new Set([
      ...(result?.categories ?? []),
      ...run.roadmap.last.tasks.flatMap(({ category }) => category ?? []),
    ]),
  ];
  const warnings = result
    ? side.warnings
    : [...side.warnings, 'The planner gave no valid plan, so the prompt runs as one task.'];
  return { phase: next, categories, warnings };
}

function clarified({ questions, answers }: SideRun): string {
  return answers === undefined
    ? ''
    : `## Asked before planning\n\n${questions.map((question) => `- ${question}\n`).join('')}\nThe answer: ${answers}`;
}

function planPrompt({ context }: Roadmap, side: SideRun, mayAsk: boolean): string {
  return [
    '# Plan the work\n\nRead the project in this folder, and divide the goal below into tasks for other agents. ' +
      'Do none of the work: what you change here is thrown away.',
    [
      '- Use as few tasks as will do. A goal that one agent can finish in a sitting is one task; look no further than you must to see that.',
      '- Each agent sees the goal and its own task, and not your reasoning. Put what you found out into the description, whose first line becomes the commit subject.',
      '- Each task must leave the project working, with its own tests, since each is checked and committed alone.',
      '- Tasks run at the same time unless `needs` orders them. List only direct needs, by id, and order tasks that would edit the same lines.',
      '- `criteria` are things that can be seen to be true afterwards. `files` are those that the task will likely touch.',
      mayAsk
        ? '- If the intent is unclear in a way that the code cannot settle, give `questions` and no tasks.'
        : '- Nobody can be asked. Where the goal is unclear, choose the likeliest reading and say so in the description.',
    ].join('\n'),
    context,
    clarified(side),
  ]
    .filter(Boolean)
    .join('\n\n');
}
