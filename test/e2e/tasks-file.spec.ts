import { copyFileSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { installed } from '@lemming/base/install.js';
import { lockRoadmap } from '@lemming/roadmap/store/lock.js';
import { cliProject, GOOD_RUNNER, shellRunner } from '../support/cli.js';
import { git, scratch, scratchRepo, writeFiles } from '../support/scratch.js';
import { until } from '../support/until.js';

const upTo = (count: number) => Array.from({ length: count }, (_, index) => index);

it('goes on with a roadmap that lemming-cli left in its home folder, in the middle of a task', async () => {
  const { ok, status, home, folder } = cliProject();
  const state = join(home, createHash('sha256').update(folder).digest('hex').slice(0, 12));
  mkdirSync(state, { recursive: true });
  copyFileSync(installed('libs/roadmap/samples/v010-mid-task.yml'), join(state, 'tasks.yml'));
  const [imported, , , , , last] = (await status()).tasks;
  writeFiles(state, { [`${imported?.id}-runner.log`]: 'An old log\n' });
  await ok('edit', last?.id ?? '', '--runner', '');
  await ok('hooks', 'set');

  await ok('run', '--runner', GOOD_RUNNER);

  expect(git(folder, 'log', '--format=%s')).toBe('Export to PDF\nBuild the shopping list\nStart');
  expect(await ok('logs', imported?.id ?? '')).toBe('An old log');
  expect((await status()).counts).toMatchObject({ completed: 4, failed: 1, cancelled: 1 });
});

it('loses nothing when the CLI, REST, an agent and an editor write at once', async () => {
  const token = 'made-up-token-for-this-test-only-0123456789';
  const gate = scratch();
  const agent = shellRunner(`until [ -e ${gate}/go ]; do sleep 0.02; done
    for n in 0 1 2 3 4 5 6 7 8 9; do lemming progress $ID "agent $n" & done; wait; lemming complete $ID`);
  const folder = scratchRepo();
  const file = join(folder, 'tasks.yml');
  writeFileSync(file, '# The plan\nconfig: {hooks: []}\ntasks:\n- {id: one, description: One}\n');
  const { ok, start, task } = cliProject({ folder, env: { LEMMING_TOKEN: token } });
  const server = start(['serve', '--port', '0']);
  const [url] = await until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(server.output.stdout));
  const loop = start(['run', '--runner', agent]);
  await until(async () => (await task('one')).status === 'in_progress');

  writeFiles(gate, { go: '' });
  const posted = upTo(20).map((n) =>
    fetch(`${url}/api/projects/-/tasks/one/progress`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ text: `rest ${n}` }),
    }),
  );
  const typed = upTo(20).map((n) => ok('progress', 'one', `cli ${n}`));
  await Promise.race(typed);
  // The lock stands for an editor that has just reloaded.
  const lock = await lockRoadmap(file);
  writeFileSync(`${file}.swp`, `# Typed meanwhile\n${readFileSync(file, 'utf8')}`);
  renameSync(`${file}.swp`, file);
  lock.release();
  await Promise.all([...posted, ...typed]);

  expect((await loop.ended).code).toBe(0);
  expect(new Set((await task('one')).progress).size).toBe(50);
  expect(readFileSync(file, 'utf8')).toMatch(/^# Typed meanwhile\n# The plan\n/);
  server.child.kill('SIGTERM');
  await server.ended;
});
