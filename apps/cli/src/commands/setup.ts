import { Argument } from '@commander-js/extra-typings';
import { type Cli, define, JSON_FLAG } from '../cli.js';
import { columns, show } from '../output.js';
import { sandboxOption } from '../run/flags.js';
import { localProject, onHost } from '../session.js';

export function setupCommands(cli: Cli): void {
  const { program, call } = cli;

  define(
    program,
    'doctor',
    'Check git, engine, image, runner and credentials, in a real sandbox',
    'doctor',
    'doctor --runner codex',
  )
    .option('--runner <command>', "the runner to try (default: the project's)")
    .option('--offline', 'leave out the one short model call that proves the credential')
    .addOption(sandboxOption())
    .option('--image <name>', 'your own runner image')
    .option(...JSON_FLAG)
    .action(async (flags) => (await onHost()).runDoctor(cli, flags));

  define(
    program,
    'demo',
    'Work through an example project with a scripted runner. It needs no key',
    'demo',
    'demo --sandbox docker',
  )
    .argument('[folder]', 'where to make the project (default: a temporary folder)')
    .addOption(sandboxOption())
    .action(async (folder, flags) => (await onHost()).runDemo(folder, flags));

  define(
    program,
    'allow',
    'Let agents reach more hosts. With none named, list those that were refused',
    'allow',
    'allow "*.example.com" db.internal:5432',
  )
    .argument('[hosts...]', 'HOST, *.HOST or HOST:PORT')
    .option('--remove', 'take them off the list')
    .option(...JSON_FLAG)
    .action(async (hosts, options) => {
      if (hosts.length > 0) {
        const { allowHosts } = await onHost();
        localProject(await cli.session(), 'allow');
        return allowHosts(hosts, options);
      }
      show(await call('listRefusedHosts', {}), options, ({ items }) =>
        items.length > 0
          ? columns(items.map(({ host, port, reason }) => [`${host}:${port}`, reason]))
          : ['No host was refused.'],
      );
    });

  const completion = define(
    program,
    'completion',
    'Print a completion script for your shell',
    'completion bash >> ~/.bashrc',
  )
    .addArgument(new Argument('<shell>').choices(['bash', 'zsh', 'fish', 'powershell']))
    .action(async (shell) => (await import('../setup/completion.part.js')).printScript(shell));
  completion
    .command('complete', { hidden: true })
    .argument('[words...]')
    .action(async (words) =>
      (await import('../setup/completion.part.js')).printSuggestions(program, words, call),
    );
}
