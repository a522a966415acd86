import * as z from 'zod';
import type { Run } from '../loop/run.js';
import type { SideRun } from '../state/run-record.js';
import { pendingTask, plannedWorkSchema } from './plan.js';
import { askReader } from './reader.js';

const ROUNDS = { low: 0, medium: 0, high: 1, ultra: 2 };
const MOST_FINDINGS = 3;

const findingsSchema = z.object({ findings: z.array(plannedWorkSchema).max(20) });

/** At high effort, a fresh agent compares the result with the prompt. It can add a few tasks, and never end the run. */
export async function reviewRun(run: Run, side: SideRun): Promise<Partial<SideRun>> {
  const { context, config } = run.roadmap.last;
  if (side.reviews >= ROUNDS[run.options.effort ?? config.effort ?? 'medium']) return { phase: 'merge' };
  const round = side.reviews + 1;
  const result = await askReader(run, {
    name: `_review-${round}`,
    title: 'Reviewing the whole',
    schema: findingsSchema,
    prompt: [
      '# Review the result\n\nOther agents worked towards the goal below, and this folder holds what they made. ' +
        `\`git diff ${side.origin?.commit}\` shows their change. Judge it by the goal and the code alone, and change nothing.`,
      `Report what the goal asks for and is missing or wrong, the gravest first and ${MOST_FINDINGS} at most. Write each finding ` +
        'as a task that another agent can do. Matters of taste are no findings, and an empty list is a good answer.',
      context,
    ].join('\n\n'),
  });

  const findings = result?.findings ?? [];
  const tasks = findings
    .slice(0, MOST_FINDINGS)
    .map((finding, index) => pendingTask({ ...finding, id: `finding-${round}-${index + 1}`, needs: [] }));
  await run.patiently(run.signal, () =>
    run.roadmap.update((roadmap) => ({
      ...roadmap,
      tasks: [...roadmap.tasks, ...tasks.filter(({ id }) => !roadmap.tasks.some((other) => other.id === id))],
    })),
  );
  const warnings = [
    ...side.warnings,
    ...(result ? [] : ['The reviewer gave no valid result.']),
    ...findings.slice(MOST_FINDINGS).map(({ description }) => `The reviewer also found: ${description}`),
  ];
  return { phase: tasks.length > 0 ? 'implement' : 'merge', reviews: round, warnings };
}

export const isFinding = (taskId: string): boolean => /^finding-\d+-\d+$/.test(taskId);
