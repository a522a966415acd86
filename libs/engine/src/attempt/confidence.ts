import type { Task } from '@lemming/roadmap/schema.js';
import type { Ending } from '../jobs/halt.js';
import { ResultForm } from '../jobs/result-form.js';
import { runAgent } from '../jobs/run-agent.js';
import type { Choice } from '../loop/runner-pool.js';
import { evidenceFor } from '../runs/categories.js';
import { type Confidence, confidenceSchema } from '../state/attempt-record.js';
import type { Attempt } from './attempt.js';

const BAR = 9;

export function confidenceForm(task: Task): ResultForm<Confidence> {
  const needed = Object.keys(evidenceFor(task.category));
  return new ResultForm(
    confidenceSchema.superRefine((result, context) => {
      // An honest low score needs no evidence, only its gaps.
      const sure = Math.min(result.root_cause, result.solution) >= BAR;
      const missing = needed.filter((kind) => !result.evidence.some((evidence) => evidence.kind === kind));
      const complain = (field: string, message: string): void =>
        context.addIssue({ code: 'custom', path: [field], message });
      if (sure && missing.length > 0)
        complain('evidence', `give evidence of the kinds ${missing.join(', ')}`);
      if (sure && !result.evidence.some(({ file }) => file)) complain('evidence', 'cite at least one file');
      if (sure && result.falsifiers.length === 0)
        complain('falsifiers', 'name what you tried that could have proved you wrong');
      if (!sure && result.gaps.length === 0) complain('gaps', `name what is missing for a score of ${BAR}`);
    }),
  );
}

export function confidenceSection({ category }: Task): string {
  return [
    '## Show that you are right',
    'Before you complete, score from 1 to 10 how sure you are that you understood the problem (`root_cause`) and ' +
      `that your change solves it (\`solution\`). Below ${BAR} on either, the task waits for a person, so list under ` +
      '`gaps` what would settle it. ' +
      'Under `falsifiers`, list what you tried that could have proved you wrong. Under `criteria`, say for each success criterion whether it is met.',
    'Give evidence of each of these kinds. Cite files by their path in the project; the program confirms each file and line.',
    Object.entries(evidenceFor(category))
      .map(([kind, meaning]) => `- \`${kind}\`: ${meaning}`)
      .join('\n'),
  ].join('\n\n');
}

/** Confidence can stop a task, but never passes one: the check still follows. */
export async function passGate(
  attempt: Attempt,
  choice: Choice,
  form: ResultForm<Confidence>,
): Promise<Ending | undefined> {
  const { record, task } = attempt;
  let problem = await problemWith(attempt, form);
  if (problem) {
    form.value = undefined;
    const prompt = [
      `# Mend a report\n\nThe task below is done, and the files hold its change. Change nothing. Its report was refused: ${problem}`,
      `## The task\n\n${[task.description, ...(task.criteria ?? []), ...attempt.current.progress.slice(-10)].join('\n- ')}`,
      confidenceSection(task),
      form.instructions,
    ].join('\n\n');
    await runAgent(attempt, {
      role: 'review',
      title: 'Mending the report',
      choice,
      prompt,
      commit: record.change?.commit,
      form,
    });
    problem = await problemWith(attempt, form);
  }
  const confidence = form.value;
  record.confidence = confidence;
  if (problem || !confidence)
    return { outcome: 'blocked', reason: `The agent gave no valid evidence for its work: ${problem}` };

  const { root_cause, solution, gaps, criteria } = confidence;
  if (Math.min(root_cause, solution) < BAR) {
    const scores = `root cause ${root_cause}, solution ${solution}`;
    return { outcome: 'blocked', reason: `Confidence is below ${BAR} (${scores}). Gaps: ${gaps.join('; ')}` };
  }
  for (const { criterion, met } of criteria) if (!met) attempt.warn(`Criterion not met: ${criterion}`);
  return undefined;
}

/** A citation may be of the code before the change or after it. */
async function problemWith(
  { run, record }: Attempt,
  form: ResultForm<Confidence>,
): Promise<string | undefined> {
  if (!form.value) return form.problem;
  const cited = form.value.evidence.flatMap(({ file, line }) =>
    file ? { file: file.replace(/^(\.\/|\/workspace\/)/, ''), line } : [],
  );
  const { workspace } = run;
  if (!workspace || !record.change) return undefined;
  const paths = cited.map(({ file }) => file);
  const trees = await Promise.all(
    [record.change.commit, record.change.base].map((commit) => workspace.readFiles(commit, paths)),
  );
  const wrong = cited.filter(
    ({ file, line = 1 }) =>
      !trees.some((files) => (files.get(file)?.trimEnd().split('\n').length ?? 0) >= line),
  );
  const names = wrong.map(({ file, line }) => (line ? `${file}:${line}` : file));
  return wrong.length > 0 ? `these citations do not exist: ${names.join(', ')}` : undefined;
}
