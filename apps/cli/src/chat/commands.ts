import { showModels, showPing } from '@lemming/agent/diagnosis.js';
import { listModels, ping } from '@lemming/agent/doctor.part.js';
import { addNote, forgetMemory, searchMemory } from '@lemming/agent/memory/library.js';
import { writeSkill } from '@lemming/agent/write-skill.js';
import { settingsFile } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import { effortChoiceSchema } from '@lemming/runners/local/lema-config.js';
import { readSkills } from '@lemming/runners/local/skills.js';
import { columns } from '../output.js';
import { saveSetting } from '../setup/settings-file.js';
import { headline } from '../views/format.js';
import type { Conversation } from './conversation.js';

/** What a command needs of the terminal, or of a pipe. */
export interface Console {
  /** Undefined if nothing was picked, or nobody is there to pick. */
  pick(title: string, choices: readonly string[]): Promise<string | undefined>;
  clear(): void;
  exit(): void;
}

interface Scope {
  readonly chat: Conversation;
  readonly console: Console;
  readonly signal: AbortSignal;
}

export interface Command {
  readonly name: string;
  readonly usage?: string;
  readonly summary: string;
  readonly aliases?: readonly string[];
  /** Returns what to show. */
  run(argument: string, scope: Scope): Promise<string | void> | string | void;
}

const EFFORTS = effortChoiceSchema.out.options;

export const COMMANDS: readonly Command[] = [
  {
    name: 'compact',
    usage: '[hint]',
    summary: 'Summarise the conversation, to free the context window',
    async run(hint, { chat, signal }) {
      const sizes = await chat.compact(hint, signal);
      return sizes
        ? `Compacted from about ${sizes.before} to ${sizes.after} tokens.`
        : 'There is nothing to compact yet.';
    },
  },
  {
    name: 'effort',
    usage: '[level]',
    summary: `How hard to work: ${EFFORTS.join(', ')}`,
    async run(argument, { chat, console }) {
      const level = argument || (await console.pick('Effort', EFFORTS));
      const parsed = effortChoiceSchema.optional().safeParse(level);
      if (!parsed.success)
        throw new Refusal('invalid', `There is no effort "${level}". Use ${EFFORTS.join(', ')}.`);
      chat.effort = parsed.data ?? chat.effort;
      return `Effort: ${chat.effort ?? 'as configured'}.`;
    },
  },
  {
    name: 'remember',
    usage: '<text>',
    summary: 'Keep a note for later tasks',
    run: async (text, { chat }) => `Remembered as ${(await addNote(chat, text)).id}.`,
  },
  {
    name: 'memory',
    usage: '[query]',
    aliases: ['mem'],
    summary: 'Search the memory, or list it',
    async run(query, { chat }) {
      const rows = (await searchMemory(chat, query)).map(({ id, kind, title }) => [
        id,
        kind,
        headline(title, 80),
      ]);
      return columns(rows).join('\n') || 'Nothing found.';
    },
  },
  {
    name: 'forget',
    usage: '<id>',
    summary: 'Delete an entry of the memory',
    run: async (id, { chat }) => `Forgot "${headline((await forgetMemory(chat, id)).title, 80)}".`,
  },
  { name: 'clear', summary: 'Clear the screen', run: (_, { console }) => console.clear() },
  { name: 'models', usage: '[name]', summary: 'List the models, and pick one', run: pickModel },
  {
    name: 'skills',
    summary: 'List the skills. /NAME [task] uses one',
    run(_, { chat }) {
      const rows = readSkills(chat.project.folder, chat.operator).map(({ name, scope, description }) => [
        `/${name}`,
        scope,
        headline(description, 80),
      ]);
      return columns(rows).join('\n') || 'No skills yet. Write one with /skill new "what it should do".';
    },
  },
  {
    name: 'skill',
    usage: 'new "<prompt>" [--global]',
    summary: 'Have the model write a skill',
    run: newSkill,
  },
  {
    name: 'settings',
    usage: '[web on|off]',
    aliases: ['set'],
    summary: 'Show the settings, or switch the web tools',
    run: settings,
  },
  {
    name: 'ping',
    summary: 'Test the model server',
    run: async (_, { chat, signal }) => showPing(await ping(chat.choice, signal)),
  },
  { name: 'help', aliases: ['?'], summary: 'Show the commands and keys', run: help },
  { name: 'exit', aliases: ['quit', 'q'], summary: 'Leave', run: (_, { console }) => console.exit() },
];

async function pickModel(argument: string, { chat, console }: Scope): Promise<string> {
  const list = await listModels(chat.choice);
  const names = list.models.filter(({ embedding }) => !embedding).map(({ id }) => id);
  const name = argument || (await console.pick('Model', names));
  if (!name) return showModels(list);
  const id = await chat.useModel(name);
  await saveSetting(chat.operator.home, 'local_model', () => id);
  return `Model: ${id}. Saved in ${settingsFile(chat.operator.home)}.`;
}

async function newSkill(argument: string, { chat, signal }: Scope): Promise<string> {
  const words = argument.replace(/(^|\s)--global(?=\s|$)/, '').trim();
  const request = /^new\s+(.+)/is
    .exec(words)?.[1]
    ?.replace(/^["'“](.*)["'”]$/s, '$1')
    .trim();
  if (!request)
    throw new Refusal(
      'invalid',
      'Write it as /skill new "what it should do", with --global for all projects.',
    );
  const { name, file, byModel } = await writeSkill(
    chat.choice,
    request,
    words === argument ? 'project' : 'global',
    signal,
  );
  return `Wrote ${file}${byModel ? '' : ' from your own words, since the model gave nothing usable'}. Use it as /${name}.`;
}

async function settings(argument: string, { chat }: Scope): Promise<string> {
  const wanted = /^web\s+(on|off)$/i.exec(argument)?.[1]?.toLowerCase();
  if (wanted === 'on' || wanted === 'off') {
    await saveSetting(chat.operator.home, 'web', () => wanted);
    chat.override({ web: wanted });
  } else if (argument) {
    throw new Refusal('invalid', 'Write it as /settings web on, or /settings web off.');
  }
  const { web, network, sandbox } = chat.operator.settings;
  return columns([
    ['web', web === 'on' && network === 'none' ? 'off, because the network is none' : web],
    ['sandbox', sandbox],
    ['folder', chat.project.folder],
    ['saved in', settingsFile(chat.operator.home)],
  ]).join('\n');
}

function help(): string {
  const rows = COMMANDS.map(({ name, usage = '', summary }) => [`/${name} ${usage}`, summary]);
  return [
    ...columns(rows),
    '',
    'Esc cancels. Tab completes. Up and Down go through history. Alt-Enter starts a new line.',
  ].join('\n');
}
