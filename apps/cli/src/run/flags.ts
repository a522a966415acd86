import { Option } from '@commander-js/extra-typings';
import type { RunOptions } from '@lemming/engine/state/run-record.js';
import { amount, type Cli, type define, JSON_FLAG, repeated, UsageError, wholeNumber } from '../cli.js';

type Defined = ReturnType<typeof define>;

export const sandboxOption = () =>
  new Option('--sandbox <kind>', 'where agents run; none gives them all your permissions').choices([
    'docker',
    'none',
  ] as const);

/** What every command that starts an agent takes. */
export function withAgentFlags(command: Defined) {
  return command
    .option('--model <name>', 'the model that the runner is to use')
    .addOption(
      new Option('--effort <level>', 'how hard to think').choices([
        'low',
        'medium',
        'high',
        'ultra',
      ] as const),
    )
    .addOption(sandboxOption())
    .option('--image <name>', 'your own runner image')
    .addOption(
      new Option('--network <mode>', 'what agents may reach').choices(['none', 'default', 'open'] as const),
    )
    .option('--env <name[=value]>', 'give agents a variable (repeatable)', repeated)
    .option('--env-file <path>', "give agents a file's variables (repeatable)", repeated);
}

export function withRunFlags(command: Defined) {
  return withAgentFlags(command)
    .option(
      '--runner <command>',
      'an agent CLI, local, or your own command; {{prompt}} marks where the prompt goes',
    )
    .option('--retries <n>', 'attempts for each task, in all', wholeNumber(1))
    .option('--retry-delay <seconds>', 'the wait before another attempt (default: 10)', amount)
    .option('--yolo', 'let the runner approve its own actions (the default)')
    .option('--no-yolo', "leave out the runner's auto-approve flag")
    .option('--no-defaults', 'add none of the usual flags for a known runner')
    .option(...JSON_FLAG);
}

export const PARALLEL_FLAG = ['--parallel <n>', 'tasks at once (default: 2)', wholeNumber(1)] as const;
export const BRANCH_FLAG = ['--branch <name>', 'start from HEAD and land on this branch'] as const;
export const IN_PLACE_FLAG = ['--in-place', 'work in the folder itself: no commit, diff or revert'] as const;

export type RunFlags = ReturnType<ReturnType<typeof withRunFlags>['opts']> & {
  readonly parallel?: number;
  readonly keepGoing?: boolean;
  readonly branch?: string;
  readonly inPlace?: boolean;
  readonly maxCalls?: number;
};

export function runOptionsFrom(flags: RunFlags, args: readonly string[]): RunOptions {
  const { runner, model, effort, retries, parallel, yolo, branch } = flags;
  if (branch !== undefined && flags.inPlace) throw new UsageError('Give --branch or --in-place, not both.');
  const options = {
    runner,
    model,
    effort,
    retries,
    parallel,
    yolo,
    branch,
    retry_delay: flags.retryDelay,
    keep_going: flags.keepGoing,
    in_place: flags.inPlace,
    max_calls: flags.maxCalls,
    defaults: flags.defaults ? undefined : false,
    args: args.length > 0 ? [...args] : undefined,
  };
  return Object.fromEntries(Object.entries(options).filter(([, value]) => value !== undefined));
}

/** The operands before `--`; what follows it is the runner's. */
export function ownOperands({ afterDashes }: Cli, operands: readonly string[], most: number): string[] {
  const own = operands.slice(0, operands.length - afterDashes.length);
  if (own.length <= most) return own;
  throw new UsageError(
    `Unexpected argument "${own[most]}". Quote a prompt, and put the runner's arguments after --.`,
  );
}
