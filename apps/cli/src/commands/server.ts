import { Option } from '@commander-js/extra-typings';
import { type Cli, define, JSON_FLAG, repeated, wholeNumber } from '../cli.js';
import { columns, remark, show } from '../output.js';
import { sandboxOption } from '../run/flags.js';
import { onHost, refuseInSandbox } from '../session.js';
import { formatCounts, formatTime } from '../views/format.js';

export function serverCommands({ program, call, globals }: Cli): void {
  define(
    program,
    'serve',
    'Serve the dashboard and the REST API, and run loops',
    'serve',
    'serve --tunnel cloudflare',
  )
    .option('--port <n>', 'the port; 0 takes any free one (default: 8999)', wholeNumber(0))
    .option('--host <address>', 'the address to listen on (default: 127.0.0.1)')
    .option('--projects <folder>', 'serve each subfolder of this folder as a project')
    .addOption(
      new Option('--tunnel <provider>', 'also publish it on the internet').choices([
        'cloudflare',
        'tailscale',
      ] as const),
    )
    .option('--public-url <url>', 'an address under which your own proxy serves it (repeatable)', repeated)
    .option('--timeout <duration>', 'shut down after this long; 0 is never (default: 8h with a tunnel)')
    .addOption(sandboxOption())
    .action(async (options) => {
      refuseInSandbox();
      const { serve } = await import('../../../api/src/serve.host.js');
      await serve({ ...options, tasksFile: globals().tasksFile });
    });

  define(
    program,
    'worker',
    'Run attempts for a server, given LEMMING_URL, REDIS_URL and LEMMING_WORKER_TOKEN',
    'worker',
  ).action(async () => {
    const operator = (await onHost()).operatorFrom({});
    await (await import('../../../worker/src/worker.host.js')).runWorker(operator);
  });

  define(program, 'projects', "List the server's projects", 'projects', '--project shop status')
    .option(...JSON_FLAG)
    .action(async (options) =>
      show(await call('listProjects', { limit: 1000 }), options, ({ items }) =>
        columns(
          items.map(({ name, state, counts, problem }) => [name, state, problem ?? formatCounts(counts)]),
        ),
      ),
    );

  const token = define(
    program,
    'token',
    "Manage the server's named tokens",
    'token create phone --read-only',
    'token list',
  );
  define(token, 'list', 'List the named tokens', 'token list')
    .option(...JSON_FLAG)
    .action(async (options) =>
      show(await call('listTokens', {}), options, ({ items }) =>
        columns(items.map(({ name, access, created_at }) => [name, access, formatTime(created_at)])),
      ),
    );
  define(token, 'create', 'Make a token, and print it', 'token create ci')
    .argument('<name>')
    .option('--read-only', 'it can look, but change and start nothing')
    .option(...JSON_FLAG)
    .action(async (name, options) => {
      show(
        await call('createToken', { name, access: options.readOnly ? 'read' : 'full' }),
        options,
        (made) => [made.token],
      );
      remark('Keep it now: it is stored only as a hash.');
    });
  define(token, 'revoke', 'Revoke a token', 'token revoke ci')
    .argument('<name>')
    .action(async (name) => show(await call('revokeToken', { name }), {}, () => [`Revoked ${name}.`]));
}
