import { Option } from '@commander-js/extra-typings';
import { type Cli, define, JSON_FLAG } from '../cli.js';

const work = () => import('../readability/readability.part.js');

export function readabilityCommands({ program }: Cli): void {
  const readability = define(
    program,
    'readability',
    'Run formatters and linters, and read style guides',
    'readability check src',
    'readability guide python',
  );

  define(
    readability,
    'check',
    "Check files with the project's own formatter and linter, or else with defaults",
    'readability check src tests',
    'readability check --fix main.py',
  )
    .argument('[paths...]', 'files or folders (default: this folder)')
    .option('--fix', 'let the tools mend what they can')
    .action(async (paths, { fix = false }) => {
      const passed = (await work()).check(paths.length > 0 ? paths : ['.'], fix);
      if (!passed) process.exitCode = 1;
    });

  define(
    readability,
    'guide',
    "Print a language's Google style guide",
    'readability guide python --outline',
    'readability guide python naming',
  )
    .argument('<language>')
    .argument('[section]', 'print only the sections whose heading holds this')
    .option('--outline', 'print only the headings')
    .addOption(new Option('--full').hideHelp())
    .action(async (language, section, { outline }) =>
      (await work()).showGuide(language, { section, outline }),
    );

  define(readability, 'languages', 'List the languages that have a guide or checks', 'readability languages')
    .option(...JSON_FLAG)
    .action(async (options) => (await work()).listLanguages(options));

  define(readability, 'sync', 'Fetch the style guides again', 'readability sync', 'readability sync go')
    .argument('[languages...]', 'default: all')
    .action(async (languages) => (await work()).syncGuides(languages));
}
