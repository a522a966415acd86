import { Option } from '@commander-js/extra-typings';
import type { Output } from '@lemming/commands/catalog.js';
import {
  type Cli,
  define,
  FILE_FLAG,
  JSON_FLAG,
  names,
  requiredText,
  UsageError,
  wholeNumber,
} from '../cli.js';
import { columns, show } from '../output.js';
import {
  BRANCH_FLAG,
  IN_PLACE_FLAG,
  ownOperands,
  PARALLEL_FLAG,
  runOptionsFrom,
  withRunFlags,
} from '../run/flags.js';
import { onHost } from '../session.js';
import { formatCounts, formatTime, titleOf } from '../views/format.js';

function withPromptFlags(command: ReturnType<typeof define>) {
  return withRunFlags(command)
    .usage('[options] <prompt> [-- runner arguments]')
    .argument('[prompt...]', 'what to do, in quotes')
    .option(...FILE_FLAG)
    .option('--check <command>', "the check, or off (default: the project's)")
    .option('--review <hooks>', 'hooks to run, named between commas, or all (default: none)', names)
    .option(
      '--time-limit <duration>',
      'for each agent run and check: minutes, or such as 90s or 2h; 0 is none',
    );
}

type PromptFlags = ReturnType<ReturnType<typeof withPromptFlags>['opts']>;

async function optionsFrom(cli: Cli, flags: PromptFlags) {
  return {
    ...runOptionsFrom(flags, cli.afterDashes),
    check: flags.check,
    hooks: flags.review,
    time_limit: flags.timeLimit === undefined ? undefined : (await onHost()).readMinutes(flags.timeLimit),
  };
}

function runLines({ items }: Output<'listRuns'>): string[] {
  if (items.length === 0) return ['No runs yet. Start one with `lemming auto` or `lemming exec`.'];
  return columns(
    items.map((run) => [
      run.id,
      run.kind,
      run.result ?? (run.phase === 'done' || run.running ? run.phase : `stopped at ${run.phase}`),
      formatTime(run.created_at),
      formatCounts(run.counts),
      titleOf(run.prompt, 60),
    ]),
  );
}

export function promptCommands(cli: Cli): void {
  const { program, call } = cli;

  withPromptFlags(
    define(
      program,
      'exec',
      "Do one task with no roadmap, and print the agent's closing message",
      'exec "Fix the failing tests"',
      'exec --runner local "What does parse.ts do?"',
    ),
  )
    .option('--scope <paths>', 'the path or git range that the task is about')
    .option(...BRANCH_FLAG)
    .option(...IN_PLACE_FLAG)
    .addOption(new Option('--keep').hideHelp())
    .action(async (operands, flags) => {
      const text = requiredText('prompt', ownOperands(cli, operands, 1)[0], flags.file);
      const prompt = flags.scope ? `${text}\n\nScope: ${flags.scope}` : text;
      await (
        await onHost()
      ).work(cli, { kind: 'exec', prompt, options: await optionsFrom(cli, flags) }, flags);
    });

  withPromptFlags(
    define(
      program,
      'auto',
      'Plan one prompt as tasks, do them in parallel, check the whole and merge it',
      'auto "Add OAuth login, with tests"',
      'auto -f feature.md --plan-only',
      'auto --resume',
    ),
  )
    .option(...PARALLEL_FLAG)
    .option('--plan-only', 'stop after the plan, so that you can edit it with --run ID')
    .option('--clarify', 'let the planner ask about your intent')
    .option('--no-merge', "leave the result on the run's branch")
    .addOption(new Option('--pr', 'push the branch and open a pull request with gh').conflicts('merge'))
    .option('--max-calls <n>', 'agent calls in all', wholeNumber(1))
    .option(
      '--resume [id]',
      'go on with a run, with the settings that it began with (default: the one that is unfinished)',
    )
    .action(async (operands, flags) => {
      const [text] = ownOperands(cli, operands, 1);
      if (flags.resume !== undefined) {
        const changes = Object.values(await optionsFrom(cli, flags)).some((value) => value !== undefined);
        if (changes || (text ?? flags.file ?? flags.pr) || !flags.merge) {
          throw new UsageError(
            'A resumed run keeps its prompt and settings. Change those with `--run ID config set`.',
          );
        }
        const id = flags.resume === true ? cli.globals().run : flags.resume;
        return (await onHost()).work(cli, { kind: 'resume', id }, flags);
      }
      const finish = flags.pr ? 'pull-request' : flags.merge ? undefined : 'branch';
      const options = {
        ...(await optionsFrom(cli, flags)),
        plan_only: flags.planOnly,
        clarify: flags.clarify,
        finish,
      } as const;
      const prompt = requiredText('prompt', text, flags.file);
      await (await onHost()).work(cli, { kind: 'auto', prompt, options }, flags);
    });

  define(program, 'runs', 'List the auto, exec and chat runs, newest first', 'runs', '--run 7c1e status')
    .option('--limit <n>', 'how many', wholeNumber(1), 100)
    .option(...JSON_FLAG)
    .action(async (options) => show(await call('listRuns', { limit: options.limit }), options, runLines));

  define(program, 'cleanup', "Throw away a run's state and saved work", 'cleanup --run-id 7c1e --branches')
    .requiredOption('--run-id <id>', 'a run id, or a prefix that only one run has')
    .option('--branches', "delete the run's branch too")
    .option(...JSON_FLAG)
    .action(async (options) =>
      show(await call('cleanupRun', { id: options.runId, branches: options.branches }), options, ({ id }) => [
        `Removed run ${id}.`,
      ]),
    );
}
