import { recallSection } from '@lemming/agent/memory/solutions.js';
import type { Operator } from '@lemming/base/operator.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { Roadmap, Task } from '@lemming/roadmap/schema.js';
import { detectCommands } from '../checks/detect.js';
import { clip } from '../jobs/journal.js';
import type { Profile } from '../loop/run.js';
import { taskPrompt } from '../prompts/task-prompt.js';
import type { AttemptRecord } from '../state/attempt-record.js';
import { readAttempts } from '../state/task-files.js';
import { confidenceForm, confidenceSection } from './confidence.js';

/** Tasks that landed lately, among which the other side of a conflict is looked for. */
const RECENT_TASKS = 30;

export interface Briefing {
  readonly project: Project;
  readonly operator: Operator;
  readonly roadmap: Roadmap;
  readonly task: Task;
  readonly source: Parameters<typeof detectCommands>[0];
  readonly saved: Pick<AttemptRecord, 'work' | 'open_jobs' | 'conflicts'>;
  readonly lean?: boolean;
  readonly profile: Profile;
}

/** All that a task's agent is told. `lemming prompt` shows the same. */
export async function briefAgent(briefing: Briefing) {
  const { project, operator, roadmap, task, lean, profile } = briefing;
  const [commands, recalled] = await Promise.all([
    detectCommands(briefing.source, { ...roadmap.config, check: task.check ?? roadmap.config.check }),
    recallSection({ project, operator, query: task.description }),
  ]);
  const gate = profile.confidence ? [confidenceSection(task), confidenceForm(task).instructions] : [];
  const sections = [profile.section, recalled.section, ...situationSections(briefing), ...gate].filter(
    (section) => section !== undefined,
  );
  const prompt = taskPrompt({
    home: operator.home,
    project,
    roadmap,
    task,
    check: commands.check,
    lean,
    sections,
  });
  return { prompt, commands, recalled: recalled.ids };
}

/** What the prompt must say of the state in which the agent finds the files. */
function situationSections({ project, roadmap, task, saved: record }: Briefing): string[] {
  const sections = [];
  if (record.work || record.open_jobs.length > 0) {
    sections.push(
      '## Work so far\n\nThe files already hold the work of earlier attempts at this task. Look at them, and go on from there.',
    );
  }
  if (record.conflicts.length === 0) return sections;

  const clashes = (id: string): boolean =>
    readAttempts(project, id).some(
      ({ outcome, change }) =>
        outcome === 'landed' && change?.files.some(({ path }) => record.conflicts.includes(path)),
    );
  const others = roadmap.tasks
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
