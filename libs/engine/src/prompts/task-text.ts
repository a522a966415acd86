import { readText } from '@lemming/base/files.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { taskFiles } from '../state/task-files.js';
import { clipMiddle, fitting } from './budget.js';
import { blocks, bullet, section } from './markdown.js';
import type { PromptInput } from './prompt-input.js';

/** What the task asks for. It is never cut. */
export function statement({ description, criteria = [], files = [] }: Task): string {
  return blocks(
    description.trim(),
    criteria.length > 0 && `It is done when:\n${criteria.map(bullet).join('\n')}`,
    files.length > 0 && `Files that it will likely touch: ${files.join(', ')}`,
  );
}

export function briefSection({ project, task }: PromptInput): string {
  return section('Brief', readText(taskFiles(project, task.id).brief));
}

/** The newest notes that fit, oldest first. One long note cannot push out all the others. */
export function notes({ id, progress }: Task, budget: number): string {
  const newest = fitting(progress.toReversed(), budget, (note) =>
    clipMiddle(bullet(note), Math.floor(budget * 0.75)),
  );
  const hidden = progress.length - newest.length;
  const pointer =
    hidden > 0 ? [`(${hidden} earlier notes are left out: \`lemming progress list ${id}\`.)`] : [];
  return [...pointer, ...newest.reverse()].join('\n');
}
