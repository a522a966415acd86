import { Option } from '@commander-js/extra-typings';
import { messageOf, Refusal } from '@lemming/base/refusal.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { type Cli, define, FILE_FLAG, ID, JSON_FLAG, requiredText } from '../cli.js';
import { print, show } from '../output.js';
import { inSandbox } from '../session.js';
import { remarkNotStarted } from '../views/task.js';

const START_FLAG = ['--start', "also start the server's loop"] as const;

function nowLines({ id, status }: Task): string[] {
  return [`Task ${id} is now ${status}.`];
}

export function outcomeCommands({ program, call }: Cli): void {
  define(
    program,
    'complete',
    'Mark a task completed. On a running task this is a request, and the check decides',
    'complete 3fa1',
    'complete 3fa1 --waive "The old test asserted the bug"',
  )
    .argument(...ID)
    .option('--waive <reason>', 'why it should land although existing tests fail')
    .addOption(new Option('--force').hideHelp())
    .option(...JSON_FLAG)
    .action(async (id, options) =>
      show(await call('completeTask', { id, waive: options.waive }), options, (task) => [
        task.status === 'in_progress'
          ? `Completion requested for task ${task.id}. It is checked when its agent exits.`
          : `Task ${task.id} marked as completed.`,
      ]),
    );

  define(program, 'fail', 'Mark a task failed, with no retry', 'fail 3fa1 "The API that it needs is gone"')
    .argument(...ID)
    .argument('[reason]')
    .option(...JSON_FLAG)
    .action(async (id, reason, options) =>
      show(await call('failTask', { id, reason: reason?.trim() || undefined }), options, (task) => [
        task.status === 'in_progress'
          ? `Failure requested for task ${task.id}.`
          : `Task ${task.id} marked as failed.`,
      ]),
    );

  for (const [verb, summary] of [
    ['cancel', 'Cancel a task, and end its agent if it is running'],
    ['reset', 'Make a task pending again, without its attempts, notes, log and saved work'],
    ['uncomplete', 'Make a finished task pending again, keeping its notes'],
  ] as const) {
    define(program, verb, summary, `${verb} 3fa1`)
      .argument(...ID)
      .option(...JSON_FLAG)
      .action(async (id, options) => show(await call(`${verb}Task`, { id }), options, nowLines));
  }

  define(
    program,
    'retry',
    'Try a task again from its saved work, with feedback',
    'retry 3fa1 "Keep the old flag"',
  )
    .argument(...ID)
    .argument('[feedback]')
    .option(...START_FLAG)
    .option(...JSON_FLAG)
    .action(async (id, feedback, options) => {
      const task = await call('retryTask', {
        id,
        feedback: feedback?.trim() || undefined,
        start: options.start,
      });
      show(task, options, nowLines);
      remarkNotStarted(task);
    });

  define(
    program,
    'supersede',
    'Retire a task in favour of those that name it as their parent',
    'supersede 3fa1 --reason "Split into three smaller tasks"',
  )
    .argument(...ID)
    .requiredOption('--reason <text>', 'why')
    .option(...JSON_FLAG)
    .action(async (id, options) =>
      show(await call('supersedeTask', { id, reason: options.reason }), options, nowLines),
    );

  define(
    program,
    'answer',
    "Answer a blocked task's question, so that it goes on",
    'answer 3fa1 "Use Postgres"',
  )
    .argument('<id>', 'a task id, or the id of an auto run that has questions')
    .argument('[text]')
    .option(...FILE_FLAG)
    .option(...START_FLAG)
    .option(...JSON_FLAG)
    .action(async (id, argument, options) => {
      const answer = { id, text: requiredText('answer', argument, options.file), start: options.start };
      const isRun = async () => (await call('listRuns', { kind: 'auto' })).items.some((run) => run.id === id);
      if (!inSandbox() && (await isRun())) {
        return show(await call('answerRun', answer), options, () => [
          options.start ? `Run ${id} goes on.` : `Answered. Go on with \`lemming auto --resume ${id}\`.`,
        ]);
      }
      const task = await call('answerTask', answer);
      show(task, options, nowLines);
      remarkNotStarted(task);
    });

  define(
    program,
    'ask',
    'For an agent: block its task until a person answers',
    'ask "Which database should I use?"',
  )
    .argument('[question]')
    .option(...FILE_FLAG)
    .action(async (question, options) => {
      await call('ask', { question: requiredText('question', question, options.file) });
      print('Question recorded. Stop now: your work is saved, and the task goes on once a person answers.');
    });

  define(
    program,
    'reject',
    'For a review hook: send the change back for another attempt',
    'reject 3fa1 "The new flag has no test"',
  )
    .argument(...ID)
    .argument('[reason]')
    .option(...FILE_FLAG)
    .action(async (id, reason, options) => {
      const task = await call('rejectTask', { id, reason: requiredText('reason', reason, options.file) });
      print(`Task ${task.id} goes back to its agent when this hook exits.`);
    });

  define(
    program,
    'submit',
    'For an agent: hand in the JSON result that its prompt asked for',
    'submit -f result.json',
  )
    .argument('[json]')
    .option(...FILE_FLAG)
    .action(async (json, options) => {
      await call('submit', { result: parseJson(requiredText('result', json, options.file)) });
      print('Result accepted.');
    });
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Refusal('invalid', `The result is not JSON (${messageOf(cause)}). Mend it and submit again.`, {
      cause,
    });
  }
}
