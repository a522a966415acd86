import type { Output } from '@lemming/commands/catalog.js';
import { type Cli, define, JSON_FLAG } from '../cli.js';
import { columns, show } from '../output.js';

function hookLines({ items }: Output<'listHooks'>): string[] {
  return columns([
    ['ON', 'NAME', 'STAGE', 'KIND', 'SOURCE'],
    ...items.map((hook) => [
      hook.enabled ? '[x]' : '[ ]',
      hook.name,
      hook.stage,
      hook.kind,
      hook.source,
      hook.problem ?? '',
    ]),
  ]);
}

export function hookCommands({ program, call }: Cli): void {
  const hooks = define(
    program,
    'hooks',
    'List and switch the hooks that run after each task',
    'hooks list',
    'hooks disable roadmap',
  );

  define(hooks, 'list', 'List all hooks, in the order that they run', 'hooks list')
    .option(...JSON_FLAG)
    .action(async (options) => show(await call('listHooks', {}), options, hookLines));

  for (const [verb, state] of [
    ['enable', 'on'],
    ['disable', 'off'],
  ] as const) {
    define(hooks, verb, `Turn hooks ${state} for this project`, `hooks ${verb} readability testing`)
      .argument('<names...>')
      .option(...JSON_FLAG)
      .action(async (names, options) =>
        show(await call('switchHooks', { [verb]: names }), options, hookLines),
      );
  }

  define(
    hooks,
    'set',
    'Set exactly which hooks run. No names means none',
    'hooks set roadmap lint',
    'hooks set',
  )
    .argument('[names...]')
    .option(...JSON_FLAG)
    .action(async (names, options) => show(await call('setHooks', { names }), options, hookLines));

  define(hooks, 'reset', 'Run all hooks again', 'hooks reset')
    .option(...JSON_FLAG)
    .action(async (options) => show(await call('setHooks', { names: null }), options, hookLines));

  define(hooks, 'install', 'Link the built-in hooks into LEMMING_HOME/hooks', 'hooks install')
    .option(...JSON_FLAG)
    .action(async (options) =>
      show(await call('installHooks', {}), options, ({ items }) =>
        items.map(({ path, installed }) => `${installed ? 'Linked' : 'Kept'} ${path}`),
      ),
    );
}
