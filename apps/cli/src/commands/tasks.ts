import { Option } from '@commander-js/extra-typings';
import {
  type Cli,
  define,
  FILE_FLAG,
  ID,
  JSON_FLAG,
  names,
  requiredText,
  textFrom,
  UsageError,
  wholeNumber,
} from '../cli.js';
import { show } from '../output.js';
import { plural } from '../views/format.js';
import { remarkNotStarted } from '../views/task.js';

function withTaskFields(command: ReturnType<typeof define>) {
  return command
    .option(...FILE_FLAG)
    .option('--index <n>', 'its place in the roadmap, from 0; -1 is the end', wholeNumber(-1))
    .option('--needs <ids>', 'wait only for these tasks, named between commas', names)
    .addOption(new Option('--independent', 'wait for no other task').conflicts('needs'))
    .option('--runner <command>', "this task's own runner")
    .option('--model <name>', "this task's own model")
    .option('--check <command>', "this task's own check, or off")
    .option('--hooks <names>', 'its own review hooks, between commas; "*" is all, "" none', names)
    .option('--oneshot', 'run no hook for it, unless it fails')
    .option('--parent <id>', 'the task that it came from')
    .option('--parent-tasks-file <path>', "the parent's roadmap")
    .option(...JSON_FLAG);
}

export function taskCommands({ program, call, globals }: Cli): void {
  withTaskFields(
    define(
      program,
      'add',
      'Add a task, and print its id',
      'add "Create the Button component"',
      'add "Write the docs" --needs 3fa1,9c02',
      'add -f task.md --index 0',
    ),
  )
    .argument('[description]')
    .option('--start', "also start the server's loop")
    .action(async (text, options) => {
      const { LEMMING_PARENT_TASK_ID: parent, LEMMING_PARENT_TASKS_FILE: parentFile } = process.env;
      const task = await call('addTask', {
        description: requiredText('description', text, options.file),
        index: options.index,
        needs: options.independent ? [] : options.needs,
        runner: options.runner || undefined,
        model: options.model || undefined,
        check: options.check || undefined,
        hooks: options.hooks,
        oneshot: options.oneshot,
        parent: (options.parent ?? parent) || undefined,
        parent_tasks_file: (options.parentTasksFile ?? (options.parent ? '' : parentFile)) || undefined,
        start: options.start,
      });
      show(task, options, ({ id, description }) => [
        globals().verbose ? `Added task ${id}: ${description}` : id,
      ]);
      remarkNotStarted(task);
    });

  withTaskFields(
    define(
      program,
      'edit',
      'Change or move a task. An empty value clears a field',
      'edit 3fa1 --description "Add a dark theme"',
      'edit 3fa1 --index 0',
      'edit 3fa1 --runner ""',
    ),
  )
    .argument(...ID)
    .option('--description <text>', 'its new description')
    .addOption(new Option('--in-order', 'wait for all tasks above it').conflicts(['needs', 'independent']))
    .addOption(new Option('--project-hooks', "use the project's review hooks again").conflicts('hooks'))
    .option('--no-oneshot', 'run hooks for it again')
    .action(async (id, options) => {
      const orClear = (value?: string) => (value?.trim() === '' ? null : value);
      const changes = {
        description: textFrom(options.description, options.file),
        index: options.index,
        needs: options.inOrder ? null : options.independent ? [] : options.needs,
        runner: orClear(options.runner),
        model: orClear(options.model),
        check: orClear(options.check),
        hooks: options.projectHooks ? null : options.hooks,
        oneshot: options.oneshot,
        parent: orClear(options.parent),
        parent_tasks_file: orClear(options.parentTasksFile),
      };
      if (Object.values(changes).every((value) => value === undefined))
        throw new UsageError('Say what to change.');
      show(await call('editTask', { id, ...changes }), options, (task) => [`Task ${task.id} updated.`]);
    });

  define(
    program,
    'delete',
    'Delete tasks, with their logs and saved work',
    'delete 3fa1',
    'delete --completed',
  )
    .argument('[id]', ID[1])
    .option('--completed', 'delete all completed, failed, cancelled and superseded tasks')
    .option('--all', 'delete all tasks, and the context')
    .addOption(new Option('--force').hideHelp())
    .option(...JSON_FLAG)
    .action(async (id, options) => {
      if ([id, options.completed, options.all].filter((choice) => choice !== undefined).length !== 1) {
        throw new UsageError('Give one of a task id, --completed and --all.');
      }
      const result = await (id === undefined
        ? call('deleteTasks', { which: options.all ? 'all' : 'finished' })
        : call('deleteTask', { id }));
      show(result, options, ({ deleted }) => [
        id === undefined ? `Deleted ${plural(deleted.length, 'task')}.` : `Deleted task ${deleted.join()}.`,
      ]);
    });
}
