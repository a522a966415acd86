import { messageOf, Refusal } from '@lemming/base/refusal.js';
import type { RunEvent } from '@lemming/engine/services.js';
import { isQuestion } from '@lemming/runners/local/intent.js';
import { readSkills } from '@lemming/runners/local/skills.js';
import { plural } from '../views/format.js';
import { COMMANDS, type Console } from './commands.js';
import type { Conversation, Turn } from './conversation.js';

export interface Listener extends Console {
  observe(event: RunEvent): void;
  say(kind: 'answer' | 'result' | 'note' | 'problem', text: string): void;
}

/** Carries out one line: a command, a skill or a task. Returns whether it went well, and never throws. */
export async function respond(
  line: string,
  chat: Conversation,
  listener: Listener,
  signal: AbortSignal,
): Promise<boolean> {
  try {
    // A path such as /etc/hosts starts a task, not a command.
    const [, word, argument = ''] = /^\/([^\s/]*)(?:\s+(.*))?$/s.exec(line) ?? [];
    const name = word === '' ? 'help' : word?.toLowerCase();
    const command = COMMANDS.find((each) => name && [each.name, ...(each.aliases ?? [])].includes(name));
    if (command) {
      const result = await command.run(argument, { chat, console: listener, signal });
      if (result) listener.say('result', result);
      return true;
    }
    if (name && !readSkills(chat.project.folder, chat.operator).some((skill) => skill.name === name)) {
      throw new Refusal('invalid', `There is no command or skill /${name}. /help lists the commands.`);
    }
    const turn = await chat.turn(line, (event) => listener.observe(event), signal);
    if (turn.answer) listener.say('answer', turn.answer);
    if (turn.problem) listener.say('problem', turn.problem);
    const outcome = outcomeLine(turn, line);
    if (outcome) listener.say('note', outcome);
    return turn.ok;
  } catch (error) {
    listener.say('problem', signal.aborted ? 'Cancelled.' : messageOf(error));
    return false;
  }
}

function outcomeLine({ applied, files, verdict, run, task }: Turn, line: string): string | undefined {
  if (!applied)
    return task && `Your files are unchanged. See what it tried with: lemming --run ${run} diff ${task}`;
  // A model may say that it did what it did not.
  if (files.length === 0) return isQuestion(line) ? undefined : 'No file changed.';
  const names = files.slice(0, 8).join(', ') + (files.length > 8 ? ', …' : '');
  return `Changed ${plural(files.length, 'file')}, uncommitted (${verdict}): ${names}`;
}
