import { clip } from '../jobs/journal.js';
import { readAttempts } from '../state/task-files.js';
import type { Attempt } from './attempt.js';

/** Tasks that landed lately, among which the other side of a conflict is looked for. */
const RECENT_TASKS = 30;

/** The commit that the agent starts from: the target as it is now, with the task's saved work on top. */
export async function startPoint(attempt: Attempt): Promise<string | undefined> {
  const { record, run } = attempt;
  const { workspace } = run;
  if (!workspace) return undefined;
  // A lost job's checkout builds on the old base, so that stays. The landing catches up with the target.
  if (record.base && record.open_jobs.length > 0) return record.work ?? record.base;

  const onto = await workspace.snapshot();
  if (record.base && record.work && record.base !== onto) {
    const sealed = await workspace.seal(record.base, record.work, {
      protect: attempt.config.protect,
      secrets: [],
    });
    const { commit, conflicts } = await workspace.rebase(sealed, onto);
    record.work = commit;
    record.conflicts = [...new Set([...record.conflicts, ...conflicts])];
  }
  record.base = onto;
  return record.work ?? onto;
}

/** What the prompt must say of the state in which the agent finds the files. */
export function situationSections({ record, run, task }: Attempt): string[] {
  const sections = [];
  if (record.work || record.open_jobs.length > 0) {
    sections.push(
      '## Work so far\n\nThe files already hold the work of earlier attempts at this task. Look at them, and go on from there.',
    );
  }
  if (record.conflicts.length === 0) return sections;

  const clashes = (id: string): boolean =>
    readAttempts(run.project, id).some(
      ({ outcome, change }) =>
        outcome === 'landed' && change?.files.some(({ path }) => record.conflicts.includes(path)),
    );
  const others = run.roadmap.last.tasks
    .filter(({ id, status }) => status === 'completed' && id !== task.id)
    .sort((a, b) => (b.completed_at ?? 0) - (a.completed_at ?? 0))
    .slice(0, RECENT_TASKS)
    .filter(({ id }) => clashes(id))
    .slice(0, 3);
  const otherSide = others.map(
    ({ id, description, progress }) =>
      `Task ${id}: ${clip(description, 2000)}\n${progress
        .slice(-3)
        .map((note) => `- ${clip(note, 300)}\n`)
        .join('')}`,
  );
  return [
    ...sections,
    [
      '## Resolve a conflict',
      'Other changes landed while this task was being done, and they clash with it in these files:',
      record.conflicts
        .slice(0, 100)
        .map((path) => `- ${path}`)
        .join('\n'),
      'Edit each so that the purpose of both sides is kept, and leave no conflict marker. Where one side deleted ' +
        'a file or it is not text, there are no markers: decide what it should be.',
      ...(otherSide.length > 0
        ? ['The other side:', ...otherSide]
        : ['The other side was changed outside this roadmap.']),
    ].join('\n\n'),
  ];
}
