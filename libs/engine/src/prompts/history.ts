import { isOpen } from '@lemming/roadmap/graph.js';
import type { Roadmap, Task } from '@lemming/roadmap/schema.js';
import { bytesOf, fitting, oneLine } from './budget.js';
import { blocks } from './markdown.js';

const TITLE_BYTES = 200;
const NOTE_BYTES = 300;
const NOTES_A_TASK = 3;
/** Finished tasks whose notes are shown, besides those that the task needs. */
const WITH_NOTES = 5;

export interface HistoryBudget {
  readonly finished: number;
  readonly open: number;
}

/** The other tasks within a budget: those that `task` needs, then the most recently finished, then those to come. */
export function history({ tasks }: Roadmap, task: Task, budget: HistoryBudget): string {
  const wanted = new Set(task.needs);
  const needed = tasks.filter(({ id }) => wanted.has(id));
  const others = tasks.filter(({ id }) => id !== task.id && !wanted.has(id));
  const endOf = (each: Task): number => each.completed_at ?? each.superseded_at ?? 0;
  const finished = others
    .filter((each) => !isOpen(each))
    .reverse()
    .sort((a, b) => endOf(b) - endOf(a));

  const neededLines = fitting(needed, budget.finished, (each) => entry(each, true));
  const left = budget.finished - bytesOf(neededLines.join('\n'));
  const finishedLines = fitting(finished, left, (each, index) => entry(each, index < WITH_NOTES));
  const openLines = fitting(others.filter(isOpen), budget.open, (each) => {
    const needs = each.needs ? `, needs ${oneLine(each.needs.join(' ') || 'nothing', TITLE_BYTES)}` : '';
    return entry(each, false, `, index ${tasks.indexOf(each)}${needs}`);
  });

  const hidden = needed.length + others.length - neededLines.length - finishedLines.length - openLines.length;
  const list = (title: string, lines: string[]): string =>
    lines.length > 0 ? [title, ...lines].join('\n') : '';
  return blocks(
    list('This task builds on:', neededLines),
    list('Finished, newest first:', finishedLines),
    list('Other open tasks, in order:', openLines),
    hidden > 0 &&
      `${hidden} more are not shown. \`lemming status\` lists them, and \`lemming status ID\` shows one in full.`,
  );
}

function entry(task: Task, withNotes: boolean, facts = ''): string {
  const why = task.question ?? task.reason ?? task.superseded_reason ?? [];
  const notes = withNotes ? task.progress.slice(-NOTES_A_TASK).concat(why) : [];
  return [
    `- ${task.id} (${task.status}${facts}): ${oneLine(task.description, TITLE_BYTES)}`,
    ...notes.map((note) => `  - ${oneLine(note, NOTE_BYTES)}`),
  ].join('\n');
}
