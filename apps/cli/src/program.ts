import { Command, CommanderError, type CommandUnknownOpts } from '@commander-js/extra-typings';
import { messageOf, Refusal } from '@lemming/base/refusal.js';
import manifest from '../../../package.json' with { type: 'json' };
import { type Cli, UsageError } from './cli.js';
import { agentCommands } from './commands/agent.js';
import { hookCommands } from './commands/hooks.js';
import { noteCommands } from './commands/notes.js';
import { outcomeCommands } from './commands/outcomes.js';
import { promptCommands } from './commands/prompts.js';
import { readabilityCommands } from './commands/readability.js';
import { reviewCommands } from './commands/review.js';
import { roadmapCommands } from './commands/roadmap.js';
import { runCommands } from './commands/run.js';
import { serverCommands } from './commands/server.js';
import { setupCommands } from './commands/setup.js';
import { taskCommands } from './commands/tasks.js';
import { oneLine, print, remark } from './output.js';
import { openSession, type Session } from './session.js';

const SECTIONS: Record<string, ((cli: Cli) => void)[]> = {
  'Roadmap:': [roadmapCommands, noteCommands, taskCommands, hookCommands],
  'Task status:': [outcomeCommands],
  'Running:': [runCommands, promptCommands],
  'Review:': [reviewCommands, readabilityCommands],
  'Built-in agent:': [agentCommands],
  'Server:': [serverCommands],
  'Set-up:': [setupCommands],
};

const FIRST_STEPS = `
First steps:
  lemming demo                    See it work, with no key and no Docker
  lemming add "Add a dark theme"  Queue a task in this folder
  lemming run                     Have an agent do it`;

export async function main(args: readonly string[]): Promise<void> {
  const dashes = args.includes('--') ? args.indexOf('--') : args.length;
  const afterDashes = args.slice(dashes + 1);
  const words = [...args.slice(0, dashes).map(keepAsText), ...args.slice(dashes)];
  const cli = createCli(afterDashes);
  const { program } = cli;
  let chosen = 'lemming';
  program.hook('preSubcommand', (_, command) => void (chosen = `lemming ${command.name()}`));
  try {
    const [wanted] = program.parseOptions(words).operands;
    // Commander answers --help before it looks at the command's name.
    const isKnown = addCommands(cli, wanted) || wanted === undefined || wanted === 'help';
    await program.parseAsync(isKnown ? words : [wanted], { from: 'user' });
  } catch (error) {
    process.exitCode = report(error, chosen);
  }
}

/** A note such as "- fixed it" or "-v is broken" is no flag. The space hides it from the parser, and is trimmed later. */
function keepAsText(argument: string): string {
  return /^-[^=]*\s/.test(argument) ? ` ${argument}` : argument;
}

function createCli(afterDashes: readonly string[]): Cli {
  const program = new Command('lemming')
    .description(manifest.description)
    .version(manifest.version)
    .option(
      '--tasks-file <path>',
      'the roadmap (default: ./tasks.yml if it exists, else one in LEMMING_HOME)',
    )
    .option('-C, --project-dir <folder>', 'act as if started in this folder')
    .option('--project <name>', 'the project on the server that LEMMING_URL names')
    .option('--run <id>', 'use the roadmap of this exec or auto run')
    .option('-v, --verbose', 'say more')
    .configureOutput({ writeOut: (text) => print(text.trimEnd()), outputError: () => undefined })
    .configureHelp({ showGlobalOptions: true, subcommandTerm })
    .addHelpText('after', FIRST_STEPS)
    .exitOverride();
  program.hook('preAction', () => enter(program.opts().projectDir));

  let opened: Promise<Session> | undefined;
  const session = () => (opened ??= openSession(program.opts()));
  return {
    program,
    afterDashes,
    session,
    globals: () => program.opts(),
    call: async (name, input, options) => (await session()).call(name, input, options),
  };
}

/** A command with its arguments. Nearly all have options, so the list does not say so. */
function subcommandTerm(command: CommandUnknownOpts): string {
  const terms = command.registeredArguments.map((argument) =>
    argument.required ? `<${argument.name()}>` : `[${argument.name()}]`,
  );
  return [[command.name(), ...command.aliases()].join('|'), ...terms].join(' ');
}

/**
 * Whether the wanted command exists. Stops once it is there, since defining them all takes a tenth of a short
 * command's time.
 */
function addCommands(cli: Cli, wanted = ''): boolean {
  for (const [heading, files] of Object.entries(SECTIONS)) {
    cli.program.commandsGroup(heading);
    for (const addFile of files) {
      addFile(cli);
      if (cli.program.commands.some((command) => [command.name(), ...command.aliases()].includes(wanted)))
        return true;
    }
  }
  cli.program.helpCommand(true);
  return false;
}

function enter(folder: string | undefined): void {
  try {
    if (folder !== undefined) process.chdir(folder);
  } catch (cause) {
    throw new Refusal('not-found', `Cannot enter the folder "${folder}". Check the path after -C.`, {
      cause,
    });
  }
}

function asSentence(message: string): string {
  return message
    .replace(/^error: (.)/, (_, first: string) => first.toUpperCase())
    .replace(/ \((Did you mean .*)\)$/, '. $1')
    .replace(/[^.?]$/, '$&.');
}

/** Says what went wrong in one line, and gives the exit code. */
function report(error: unknown, command: string): number {
  if (error instanceof CommanderError && (error.exitCode === 0 || error.code === 'commander.help')) {
    return error.exitCode === 0 ? 0 : 2;
  }
  const message = oneLine(messageOf(error));
  if (error instanceof CommanderError || error instanceof UsageError) {
    const excess = error instanceof CommanderError && error.code === 'commander.excessArguments';
    const fault = excess ? 'Too many arguments. Put text that has spaces in quotes.' : asSentence(message);
    remark(`Error: ${fault} See \`${command} --help\`.`);
    return 2;
  }
  remark(`Error: ${message}`);
  if (process.env.LEMMING_DEBUG) console.error(error);
  return 1;
}
