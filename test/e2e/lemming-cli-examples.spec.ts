import { chmodSync, lstatSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { cliProject, LEMMING, startProgram } from '../support/cli.js';
import { git, scratch, scratchRepo } from '../support/scratch.js';
import { until } from '../support/until.js';

// The commands of lemming-cli's own introduction, typed into a shell as they stand there.

const calls = join(scratch(), 'calls');
const STAND_IN = `#!/bin/sh
echo "$(basename "$0") $*" | head -n 1 >> ${calls}
[ "$2" != --json ] && [ "$(basename "$0")" = my-tool ] && exit 1
echo done > "$LEMMING_PARENT_TASK_ID.txt"
lemming complete "$LEMMING_PARENT_TASK_ID"
`;
const bin = scratch({ claude: STAND_IN, 'my-tool': STAND_IN });
for (const name of ['claude', 'my-tool']) chmodSync(join(bin, name), 0o755);
symlinkSync(LEMMING, join(bin, 'lemming'));
symlinkSync(process.execPath, join(bin, 'node'));

const folder = scratchRepo({ '.lemming/hooks/lint.md': 'Run the linter on {{finished_task_id}}.\n' });
const { env, home, status } = cliProject({
  folder,
  env: { PATH: `${bin}:/usr/bin:/bin`, ANTHROPIC_API_KEY: 'made-up-key' },
});

const start = (line: string) => startProgram(['sh', '-c', `exec ${line}`], { cwd: folder, env });
async function type(line: string) {
  const { code, stdout, stderr } = await start(line).ended;
  expect({ line, code, stderr: code === 0 ? '' : stderr }).toEqual({ line, code: 0, stderr: '' });
  return stdout;
}
const lastCall = () => readFileSync(calls, 'utf8').trim().split('\n').at(-1);
const activeHooks = async () => (await type('lemming hooks list')).match(/(?<=^\[x] +)\S+/gm)?.sort();

describe('the examples of lemming-cli', () => {
  it('scaffold, review and run a roadmap with the default runner and hooks', async () => {
    await type('lemming context "Use React, TypeScript, and Tailwind. Follow TDD."');
    await type('lemming add "Initialize the project with Vite"');
    await type('lemming add "Create the Button component"');
    await type('lemming add "Implement the authentication flow"');
    expect((await type('lemming status')).match(/^\[ ] \(\w{8}\) /gm)).toHaveLength(3);

    const output = await type('lemming run');

    expect(output).toMatch(/^\[\w{8}] Attempt 1\/3: Initialize the project with Vite$/m);
    expect(output.match(/^\[\w{8}] Task completed successfully!/gm)).toHaveLength(3);
    expect(output).toMatch(/^All tasks completed!$/m);
    expect(git(folder, 'rev-list', '--count', 'HEAD')).toBe('4');
    expect(lastCall()).toContain('--dangerously-skip-permissions');
  });

  it('manage hooks', async () => {
    await type('lemming hooks enable lint');
    await type('lemming hooks disable roadmap');
    expect(await activeHooks()).toEqual(['lint', 'readability', 'testing']);
    await type('lemming hooks set roadmap lint');
    expect(await activeHooks()).toEqual(['lint', 'roadmap']);
    await type('lemming hooks reset');
    expect(await activeHooks()).toEqual(['lint', 'readability', 'roadmap', 'testing']);
    await type('lemming hooks install');
    expect(lstatSync(join(home, 'hooks', 'roadmap.md')).isSymbolicLink()).toBe(true);
    await type('lemming hooks set');
  });

  it('pass flags to the runner, and fill a template', async () => {
    await type('lemming add "One more"');
    await type('lemming run -- --model claude-3-5-sonnet');
    expect(lastCall()).toMatch(/^claude .*--model claude-3-5-sonnet/);

    await type('lemming add "And another"');
    await type('lemming run --runner "my-tool --input={{prompt}} --json"');
    expect(lastCall()).toMatch(/^my-tool --input=\S/);
  });

  it('keep settings', async () => {
    await type('lemming config set runner aider');
    expect(await type('lemming config list')).toMatch(/^runner: aider$/m);
    expect((await status()).config.runner).toBe('aider');
  });

  it('serve the dashboard', async () => {
    const listening = async (line: string) => {
      const server = start(line);
      await until(() => server.child.exitCode !== null || server.output.stdout.includes('http://'));
      return server;
    };
    const usual = await listening('lemming serve');
    // Something else on this machine may have the usual port.
    const taken = usual.child.exitCode !== null && /8999.*--port/.test((await usual.ended).stderr);
    const server = taken ? await listening('lemming serve --port 0') : usual;

    const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(server.output.stdout) ?? [];
    expect((await fetch(`${address}/api/health`)).status).toBe(200);
    server.child.kill('SIGTERM');
    expect((await server.ended).code).toBe(0);
  });
});
