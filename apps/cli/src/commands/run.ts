import { type Cli, define, JSON_FLAG } from '../cli.js';
import { show } from '../output.js';
import {
  BRANCH_FLAG,
  IN_PLACE_FLAG,
  ownOperands,
  PARALLEL_FLAG,
  runOptionsFrom,
  withRunFlags,
} from '../run/flags.js';
import { onHost } from '../session.js';

export function runCommands(cli: Cli): void {
  const { program, call } = cli;

  withRunFlags(
    define(
      program,
      'run',
      'Work through the roadmap',
      'run',
      'run --runner codex --parallel 4',
      'run --runner "my-tool --input={{prompt}}"',
      'run -- --model opus',
    ),
  )
    .usage('[options] [-- runner arguments]')
    .argument('[args...]', 'after --, passed to the runner')
    .option(...PARALLEL_FLAG)
    .option('--keep-going', 'after a failure, go on with the tasks below it')
    .option(...BRANCH_FLAG)
    .option(...IN_PLACE_FLAG)
    .action(async (operands, flags) => {
      ownOperands(cli, operands, 0);
      const options = runOptionsFrom(flags, cli.afterDashes);
      const { run } = cli.globals();
      await (
        await onHost()
      ).work(cli, run === undefined ? { kind: 'loop', options } : { kind: 'resume', id: run }, flags);
    });

  define(
    program,
    'stop',
    'Stop the loop. Its work is saved for the next run',
    'stop',
    'stop --after-current-task',
  )
    .option('--after-current-task', 'let running tasks finish first')
    .option(...JSON_FLAG)
    .action(async (options) => {
      const result = await call('stopLoop', { after_current_task: options.afterCurrentTask });
      const stopping = options.afterCurrentTask
        ? 'The loop will stop after its current task.'
        : 'Stopping the loop.';
      show(result, options, () => [result.was_running ? stopping : 'No loop is running.']);
    });

  define(
    program,
    'try-now',
    'End the waits for a usage limit, so that waiting tasks try at once',
    'try-now',
  ).action(async () => show(await call('tryNow', {}), {}, () => ['Waiting tasks will try again now.']));
}
