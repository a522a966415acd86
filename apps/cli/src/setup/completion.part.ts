import tab, { type Command as Completer } from '@bomb.sh/tab';
import type { CommandUnknownOpts } from '@commander-js/extra-typings';
import type { Call } from '../session.js';
import { titleOf } from '../views/format.js';

/** The script calls back `lemming completion complete -- WORDS`, since `lemming complete` is taken. */
export function printScript(shell: string): void {
  tab.setup('lemming', 'lemming completion', shell);
}

export async function printSuggestions(
  program: CommandUnknownOpts,
  words: readonly string[],
  call: Call,
): Promise<void> {
  // A broken roadmap or a server that is away must not garble the prompt.
  const listing = words.length > 1 ? call('listTasks', { limit: 500, order: 'recent' }) : undefined;
  const tasks = (await listing?.catch(() => undefined))?.items ?? [];
  const help = program.createHelp();

  const describe = (command: CommandUnknownOpts, completer: Completer, path: readonly string[]): void => {
    for (const { long, short, description, required, optional, argChoices = [] } of help.visibleOptions(
      command,
    )) {
      const name = long?.slice(2) ?? '';
      if (!required && !optional) completer.option(name, description, short?.slice(1));
      else
        completer.option(
          name,
          description,
          (add) => argChoices.forEach((choice) => add(choice, '')),
          short?.slice(1),
        );
    }
    for (const argument of command.registeredArguments) {
      completer.argument(argument.name(), (add) => {
        for (const choice of argument.argChoices ?? []) add(choice, '');
        // The shell's script expands what it is offered, so only plain ids are.
        const offered = argument.name() === 'id' ? tasks.filter(({ id }) => /^[\w.-]+$/.test(id)) : [];
        for (const task of offered)
          add(task.id, titleOf(task.description, 60).replace(/[^\p{L}\p{N} .,-]/gu, ''));
      });
    }
    for (const inner of help.visibleCommands(command)) {
      const innerPath = [...path, inner.name()];
      describe(inner, tab.command(innerPath.join(' '), inner.description()), innerPath);
    }
  };
  describe(program, tab, []);
  tab.parse([...words]);
}
