import {
  type Cli,
  define,
  examplesText,
  FILE_FLAG,
  ID,
  JSON_FLAG,
  requiredText,
  textFrom,
  wholeNumber,
} from '../cli.js';
import { show } from '../output.js';
import { noteLines } from '../views/task.js';

const INDEX = ['<index>', 'the number that `progress list` shows', wholeNumber(0)] as const;

export function noteCommands({ program, call }: Cli): void {
  const progress = define(
    program,
    'progress',
    "Add to, list or change a task's notes",
    'progress 3fa1 "The parser is done; the tests are next"',
    'progress list 3fa1',
  ).usage('<id> <text> | <command>');

  progress
    .command('add', { isDefault: true })
    .description('Add a note. The word `add` may be left out')
    .addHelpText(
      'after',
      examplesText(['progress add 3fa1 "The parser is done"', 'progress 3fa1 -f notes.md']),
    )
    .argument(...ID)
    .argument('[text]')
    .option(...FILE_FLAG)
    .option(...JSON_FLAG)
    .action(async (id, text, options) => {
      const note = await call('addProgress', { id, text: requiredText('note', text, options.file) });
      show(note, options, () => [`Progress added to task ${note.id}.`]);
    });

  define(progress, 'list', "List a task's notes", 'progress list 3fa1')
    .argument(...ID)
    .option(...JSON_FLAG)
    .action(async (id, options) => show(await call('listProgress', { id }), options, noteLines));

  define(progress, 'edit', 'Replace a note', 'progress edit 3fa1 0 "The parser is done"')
    .argument(...ID)
    .argument(...INDEX)
    .argument('[text]')
    .option(...FILE_FLAG)
    .option(...JSON_FLAG)
    .action(async (id, index, text, options) => {
      const notes = await call('editProgress', { id, index, text: requiredText('note', text, options.file) });
      show(notes, options, () => [`Progress ${index} of task ${notes.id} updated.`]);
    });

  define(progress, 'delete', 'Delete a note', 'progress delete 3fa1 0')
    .argument(...ID)
    .argument(...INDEX)
    .option(...JSON_FLAG)
    .action(async (id, index, options) => {
      const notes = await call('deleteProgress', { id, index });
      show(notes, options, () => [`Progress ${index} of task ${notes.id} deleted.`]);
    });

  define(
    program,
    'brief',
    "Show or set the long text that is added to a task's prompt",
    'brief 3fa1 -f spec.md',
  )
    .argument(...ID)
    .argument('[text]', 'empty text removes the brief')
    .option(...FILE_FLAG)
    .option(...JSON_FLAG)
    .action(async (id, argument, options) => {
      const text = textFrom(argument, options.file);
      if (text === undefined) {
        return show(await call('getBrief', { id }), options, (brief) =>
          brief.text ? [brief.text.trimEnd()] : [],
        );
      }
      show(await call('setBrief', { id, text }), options, (brief) => [`Brief of task ${brief.id} updated.`]);
    });
}
