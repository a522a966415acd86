import { closeSync, existsSync, fstatSync, openSync, readSync } from 'node:fs';
import stripAnsi from 'strip-ansi';
import type { Hook } from '../hooks/hook.js';
import { taskFiles } from '../state/task-files.js';
import { clip, fitting } from './budget.js';
import { history } from './history.js';
import { blocks, fenced, section } from './markdown.js';
import { fill } from './placeholders.js';
import type { HookPromptInput } from './prompt-input.js';
import { briefSection, notes, statement } from './task-text.js';

/** A review looks at one change; the roadmap hook must see what is to come. */
const HISTORY = { review: { finished: 1500, open: 1000 }, roadmap: { finished: 4000, open: 8000 } };
const LOG_BYTES = { completed: 1500, failed: 5000 };
const NOTES_BYTES = 4000;
const SCOPE_BYTES = 3000;
const REASON_BYTES = 2000;

/** A prompt hook's template, filled in. */
export function hookPrompt(hook: Hook, input: HookPromptInput): string {
  const { project, roadmap, task, changed } = input;
  return fill(hook.text, project, {
    roadmap: () =>
      blocks(
        section('Project context', roadmap.context),
        section('Roadmap', history(roadmap, task, HISTORY[hook.stage])),
      ),
    finished_task: () => finishedTask(input),
    finished_task_id: () => task.id,
    task_id: () => task.id,
    scope: () => scope(changed),
  });
}

function finishedTask(input: HookPromptInput): string {
  const { project, roadmap, task, result } = input;
  const index = roadmap.tasks.findIndex(({ id }) => id === task.id);
  const log = stripAnsi(lastBytes(taskFiles(project, task.id).log, LOG_BYTES[result])).trim();
  const facts = [
    `Task ID: ${task.id}`,
    index >= 0 && `Index: ${index}`,
    `Result: ${result}`,
    `Attempts: ${task.attempts}`,
    task.reason && `Reason: ${clip(task.reason, REASON_BYTES)}`,
    `Description: ${statement(task)}`,
  ];
  return blocks(
    facts.filter(Boolean).join('\n'),
    briefSection(input),
    section('Its notes', notes(task, NOTES_BYTES)),
    section('The end of its log', log && fenced(log)),
  );
}

function scope(changed: readonly string[]): string {
  const lines = fitting(changed, SCOPE_BYTES, (path) => `- ${path}`);
  if (lines.length < changed.length) lines.push(`- and ${changed.length - lines.length} more`);
  return lines.join('\n') || 'No file changed.';
}

function lastBytes(file: string, budget: number): string {
  if (!existsSync(file)) return '';
  const fd = openSync(file, 'r');
  try {
    const bytes = Buffer.alloc(budget);
    const read = readSync(fd, bytes, { position: Math.max(0, fstatSync(fd).size - budget) });
    // A command line cannot carry NUL, and the cut may fall inside a character.
    return bytes.toString('utf8', 0, read).replaceAll('\0', '').replaceAll('\uFFFD', '');
  } finally {
    closeSync(fd);
  }
}
