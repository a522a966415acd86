import { type Cli, define, ID, JSON_FLAG } from '../cli.js';
import { printLog } from '../logs.js';
import { printExact, printJson, remark, show } from '../output.js';
import { reportLines } from '../views/report.js';

export function reviewCommands({ program, call }: Cli): void {
  define(
    program,
    'logs',
    "Print a task's raw output, with that of its hooks and checks",
    'logs',
    'logs 3fa1 --follow',
  )
    .argument('[id]', `${ID[1]} (default: the running or most recent task)`)
    .option('-f, --follow', 'keep printing until the task ends')
    .option('--json', 'print JSON; a long log is cut to its last 4 MB')
    .action((id, options) => printLog(call, id, options));

  define(program, 'prompt', "Print exactly what a task's agent will be given", 'prompt 3fa1')
    .argument(...ID)
    .option(...JSON_FLAG)
    .action(async (id, options) => {
      const prompt = await call('getPrompt', { id });
      if (options.json) printJson(prompt);
      else printExact(prompt.text);
    });

  define(program, 'diff', "Print a task's change, or its saved work if it did not land", 'diff 3fa1')
    .argument(...ID)
    .option(...JSON_FLAG)
    .action(async (id, options) => {
      const diff = await call('getDiff', { id });
      if (options.json) return printJson(diff);
      printExact(diff.patch);
      if (diff.cut) remark('The diff is too long, and was cut here.');
      if (!diff.patch) remark('The task has changed no files.');
    });

  define(program, 'revert', "Undo a task's landed change", 'revert 3fa1')
    .argument(...ID)
    .option(...JSON_FLAG)
    .action(async (id, options) =>
      show(await call('revertTask', { id }), options, (done) => [
        `Reverted task ${done.id} in ${done.commit ? `commit ${done.commit.slice(0, 8)}` : 'your files'}.`,
      ]),
    );

  define(program, 'report', 'Sum up the work, with what needs a person first', 'report', 'report --json')
    .option(...JSON_FLAG)
    .action(async (options) => show(await call('getReport', {}), options, reportLines));
}
