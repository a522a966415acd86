import { quote } from 'shlex';
import { readRulesFile } from '@lemming/base/rules-file.js';
import { formatSeconds } from '@lemming/base/time.js';
import { taskTemplate } from '../hooks/discover.js';
import { clip, clipMiddle } from './budget.js';
import { history } from './history.js';
import { blocks, bullet, fenced, section } from './markdown.js';
import { fill } from './placeholders.js';
import type { TaskPromptInput } from './prompt-input.js';
import { briefSection, notes, statement } from './task-text.js';

const RULES_BYTES = 6000;
const NOTES_BYTES = 10_000;
const HISTORY = { finished: 4500, open: 1500 };
const LEAN = { context: 600, notes: 3, note: 500, newestNote: 1400 };

/** The same for every task of every project, so providers can cache it. */
const HOW_TO_WORK = `# How you work here

You are doing one task from a project's roadmap, unattended. Do that task and no other: the rest get agents of their own.

Edit the files in your working folder. You need not commit, and must not push: Lemming saves your changes, runs the project's check on them, and commits them if it passes. Do not weaken, skip or delete tests to get there, since the old ones are run against your code as well.

Report with the \`lemming\` command. ID is your task's id, which is also in $LEMMING_PARENT_TASK_ID.

- \`lemming progress ID "TEXT"\` records a finding or decision in a sentence or two. Later attempts and tasks see these notes and nothing else of your work's reasons.
- \`lemming complete ID\` asks for the check. It is only a request: if the check fails, the task comes back with the failure. Add \`--waive "REASON"\` only if the task requires changing what existing tests expect, or the check failed before you began. A person reads every waiver.
- \`lemming fail ID "REASON"\` gives up for good. Use it when no further attempt could succeed.
- \`lemming ask "QUESTION"\` parks the task until a person answers. Use it only for what you can neither find out nor sensibly decide.
- \`lemming add "DESCRIPTION"\` queues necessary work that is outside your task. Write it to be understood on its own.
- \`lemming status [ID]\` shows the roadmap or one task. Never edit the roadmap's file.

End with exactly one of complete, fail and ask, and then stop. Saying that you are done counts for nothing.`;

/** What an agent is told. It goes from what changes least to what changes most, for providers' caches. */
export function taskPrompt(input: TaskPromptInput): string {
  if (input.lean) return leanPrompt(input);
  const { home, project, roadmap, task, sections } = input;
  const background = blocks(section('Project context', roadmap.context), rulesSection(project.folder));
  const others = section('Roadmap', history(roadmap, task, HISTORY));
  const earlier = section('Notes on this task so far', notes(task, NOTES_BYTES));

  const template = taskTemplate({ home, folder: project.folder });
  if (template) {
    const filled = fill(template, project, {
      roadmap: () => blocks(background, others),
      progress: () => earlier,
      description: () => statement(task),
      task_id: () => task.id,
      time_limit_section: () => timeLimitSection(input),
      brief_section: () => briefSection(input),
    });
    return `${blocks(filled.trimEnd(), ...sections)}\n`;
  }
  return `${blocks(
    HOW_TO_WORK,
    background,
    timeLimitSection(input),
    section(
      'Check',
      input.check && `This command will judge your work. Run it yourself first.\n\n${fenced(input.check)}`,
    ),
    others,
    section(`Your task (id ${task.id})`, statement(task)),
    briefSection(input),
    earlier,
    ...sections,
    `When the work is done, note what you did and run \`lemming complete ${quote(task.id)}\`.`,
  )}\n`;
}

function leanPrompt(input: TaskPromptInput): string {
  const { roadmap, task, sections } = input;
  const recent = task.progress.slice(-LEAN.notes);
  const lines = recent.map((note, index) =>
    clipMiddle(bullet(note), index === recent.length - 1 ? LEAN.newestNote : LEAN.note),
  );
  return `${blocks(
    statement(task),
    briefSection(input),
    section('Notes on this task so far', lines.join('\n')),
    ...sections,
    section('Project context', clip(roadmap.context, LEAN.context)),
  )}\n`;
}

function rulesSection(folder: string): string {
  const rules = readRulesFile(folder);
  if (!rules) return '';
  const text = clip(rules.text, RULES_BYTES);
  return section(
    `Project rules (${rules.name})`,
    blocks(text, text !== rules.text && `Read the rest in ${rules.name}.`),
  );
}

function timeLimitSection({ roadmap }: TaskPromptInput): string {
  const minutes = roadmap.config.time_limit;
  const limit = Number.isInteger(minutes) ? `${minutes} min` : formatSeconds(minutes * 60);
  return section(
    'Time limit',
    minutes > 0
      ? `You are stopped after ${limit}. Your edits are kept, so note your progress as you go.`
      : '',
  );
}
