import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { cliProject, GOOD_RUNNER, type Started, startProgram } from '../support/cli.js';
import { removeLeftovers } from '../support/engine.js';
import { git, scratch } from '../support/scratch.js';
import { until } from '../support/until.js';

const ROOT = resolve(import.meta.dirname, '../..');
const LIMIT_MS = 30 * 60_000;

// Installs from the registry and builds the dashboard, which takes minutes.
const wanted = Boolean(process.env.LEMMING_TEST_INSTALL);
if (!wanted) process.stderr.write('Skipped "an installed package": LEMMING_TEST_INSTALL is not set.\n');

(wanted ? describe : describe.skip)('an installed package', () => {
  const hasDocker = spawnSync('docker', ['info']).status === 0;

  /** The working tree as one commit, so that uncommitted changes are tested too. */
  function repository() {
    const copy = scratch();
    const files = git(ROOT, 'ls-files', '--cached', '--others', '--exclude-standard').split('\n');
    for (const file of files.filter((name) => existsSync(join(ROOT, name)))) {
      mkdirSync(dirname(join(copy, file)), { recursive: true });
      cpSync(join(ROOT, file), join(copy, file));
    }
    git(copy, 'init', '-q');
    git(copy, 'add', '-A');
    git(copy, 'commit', '-q', '-m', 'Release');
    return copy;
  }

  async function npm(cwd: string, ...args: string[]) {
    const { code, stdout, stderr } = await startProgram(['npm', ...args], { cwd, env: process.env }).ended;
    if (code !== 0) throw new Error(`npm ${args.join(' ')} failed:\n${stderr}`);
    return stdout.trim().split('\n').at(-1) ?? '';
  }

  let built: Promise<string> | undefined;
  function freshClone() {
    const install = (clone: string) => npm(clone, 'ci').then(() => clone);
    return (built ??= install(repository()));
  }

  async function expectDashboard(server: Started) {
    const [address] = await until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(server.output.stdout));
    const page = await (await fetch(address)).text();
    const [script] = /\/_next\/static\/[^"]+\.js/.exec(page) ?? [];
    expect((await fetch(`${address}${script}`)).status).toBe(200);
    server.child.kill('SIGTERM');
    await server.ended;
  }

  it(
    'serves the dashboard by `npm ci && npm start`, and leaves the clone clean',
    async () => {
      const cwd = await freshClone();
      await expectDashboard(
        startProgram(['npm', 'start', '--', '--port', '0'], { cwd, env: cliProject().env }),
      );
      expect(git(cwd, 'status', '--short')).toBe('');
    },
    LIMIT_MS,
  );

  async function fromTarball() {
    const prefix = scratch();
    const tarball = await npm(await freshClone(), 'pack', '--pack-destination', prefix);
    await npm(prefix, 'install', '--global', '--prefix', prefix, `./${tarball}`);
    return join(prefix, 'bin', 'lemming');
  }

  async function fromGitUrl() {
    const user = scratch({ 'package.json': '{"private": true}' });
    await npm(user, 'install', `git+file://${repository()}`);
    return join(user, 'node_modules', '.bin', 'lemming');
  }

  it.each([
    ['npm pack', fromTarball],
    ['a git URL', fromGitUrl],
  ])(
    'from %s runs tasks, serves the dashboard and builds its image',
    async (_, install) => {
      const bin = await install();
      const { folder, env, home } = cliProject({ env: { LEMMING_AGENTS: 'none' } });
      const lemming = (...args: string[]) =>
        execFileSync(bin, args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });

      expect(lemming('hooks', 'set')).toContain('built-in');
      const sandboxes = hasDocker ? ['none', 'docker'] : ['none'];
      for (const sandbox of sandboxes) {
        const id = lemming('add', 'Write a file').trim();
        lemming('run', '--sandbox', sandbox, '--runner', GOOD_RUNNER);
        expect(git(folder, 'show', `HEAD:${id}.txt`)).toBe(id);
      }
      expect(lemming('readability', 'languages')).toContain('python');
      expect(lemming('demo', join(scratch(), 'tally'))).toContain('4 verified');

      await expectDashboard(startProgram([bin, 'serve', '--port', '0'], { cwd: folder, env }));
      if (hasDocker) await removeLeftovers(home);
    },
    LIMIT_MS,
  );
});
