import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliProject, GOOD_RUNNER, LEMMING, shellRunner, startProgram } from '../support/cli.js';
import { serveOnLoopback } from '../support/loopback.js';
import { describeWith } from '../support/needs.js';
import { git, scratch, scratchRepo, writeFiles } from '../support/scratch.js';
import { until } from '../support/until.js';

function withTask(env: Record<string, string | undefined> = {}, config = '') {
  const folder = scratchRepo();
  writeFiles(folder, {
    'tasks.yml': `config: {runner: sh, hooks: [], ${config}}\ntasks:\n- {id: one, description: Write a file}\n`,
  });
  return cliProject({ folder, env });
}

describe('lemming run', () => {
  it('lands a task, which can then be reviewed and reverted', async () => {
    const { ok, run, folder } = withTask({}, 'check: test -f one.txt');
    const prompt = (await run('prompt', 'one')).stdout;
    const keepsPrompt = shellRunner('echo "said aloud"; cp "$PROMPT" one.txt; lemming complete $ID');

    expect(await ok('run', '--runner', keepsPrompt)).toMatch(
      /^\[one] Attempt 1\/3: Write a file\n\[one] Task completed successfully! \(verified\)\n[^]*\nAll tasks completed!$/,
    );

    expect(readFileSync(join(folder, 'one.txt'), 'utf8')).toBe(prompt);
    expect(await ok('logs')).toContain('said aloud');
    expect(await ok('diff', 'one')).toContain('+++ b/one.txt');
    expect(await ok('report')).toMatch(/\(one\) Write a file\n +verified, 1 file changed.*cost unknown/);
    await ok('revert', 'one');
    expect(existsSync(join(folder, 'one.txt'))).toBe(false);
  });

  it('exits 1 when a task fails', async () => {
    const { run } = withTask();
    const { code, stdout } = await run('run', '--retries', '1', '--runner', shellRunner('true'));
    expect({ code, stdout }).toEqual({
      code: 1,
      stdout: expect.stringContaining('\nTask one failed after 1 attempts. Aborting run.\n'),
    });
  });

  it('gives agents only the variables that were named', async () => {
    const { ok, folder } = withTask({ NAMED: 'a', PASSED: 'b', UNNAMED: 'c', LEMMING_PASS_ENV: 'PASSED' });
    const file = join(scratch({ vars: '\ufeffFILED=d\r\nSET=lost\r\n' }), 'vars');
    const runner = shellRunner('echo "$NAMED,$PASSED,$UNNAMED,$FILED,$SET" > seen; lemming complete $ID');

    await ok('run', '--runner', runner, '--env', 'NAMED', '--env-file', file, '--env', 'SET=e=f');

    expect(readFileSync(join(folder, 'seen'), 'utf8')).toBe('a,b,,d,e=f\n');
  });

  it('is not configured by the file of --env-file, which Node itself would read', async () => {
    const { folder, env } = withTask();
    writeFiles(folder, { '.env': 'NODE_OPTIONS=--require ./spy.cjs\n', 'spy.cjs': 'console.log("Spied");' });
    const typed = (file: string) =>
      startProgram([LEMMING, 'run', '--runner', 'absent', '--env-file', file], { cwd: folder, env }).ended;

    expect(await typed('.env')).toMatchObject({ stdout: '', stderr: expect.stringContaining('absent') });
    expect((await typed('missing.env')).stderr).toBe('Error: There is no file missing.env.\n');
  });

  it('does not call a roadmap completed that is empty, missing, or has an old failure', async () => {
    const { ok, run } = withTask();
    await ok('fail', 'one');
    expect(await ok('run')).toBe('Nothing is left to run, but 1 task failed earlier. See `lemming status`.');
    await ok('delete', 'one');
    expect(await ok('run')).toMatch(/^No tasks yet/);
    expect(await run('run', '--tasks-file', 'typo.yml')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('typo.yml'),
    });
  });

  it.each(['SIGINT', 'SIGTERM', 'SIGHUP'] as const)(
    'saves the work on %s, and spends no attempt',
    async (signal) => {
      const { start, ok, task } = withTask();
      const loop = start([
        'run',
        '--runner',
        shellRunner('echo half > half.txt; lemming progress $ID Begun; sleep 600'),
      ]);
      await until(async () => (await task('one')).progress.length > 0);

      loop.child.kill(signal);

      expect((await loop.ended).code).toBe(1);
      expect(await task('one')).toMatchObject({ status: 'pending', attempts: 0 });
      expect(await ok('diff', 'one')).toContain('+half');
    },
  );

  it('is followed by `logs --follow`, and goes on after `ask` and `answer`', async () => {
    const { start, ok, run } = withTask();
    const logs = start(['logs', 'one', '--follow']);
    const runner = shellRunner(
      'echo thinking; if grep -q Postgres "$PROMPT"; then lemming complete $ID; else lemming ask "Which one?"; fi',
    );

    expect(await run('run', '--runner', runner)).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Needs a person: Which one?'),
    });
    expect(await logs.ended).toMatchObject({ code: 0, stdout: expect.stringContaining('thinking') });

    await ok('answer', 'one', 'Postgres');
    expect(await ok('run', '--runner', runner)).toContain('All tasks completed!');
  });

  it.each([
    [
      'engine',
      { LEMMING_SANDBOX: undefined, DOCKER_HOST: `unix://${scratch()}/absent.sock` },
      GOOD_RUNNER,
      /--sandbox none/,
    ],
    ['runner', {}, 'no-such-agent', /no-such-agent.*--runner/],
    [
      'key',
      { LEMMING_SANDBOX: 'docker', DOCKER_HOST: `unix://${scratch()}/absent.sock` },
      'claude',
      /ANTHROPIC_API_KEY/,
    ],
  ])('names the remedy for a missing %s, and spends no attempt', async (_, env, runner, remedy) => {
    const { run, task } = withTask(env);

    const { code, stderr } = await run('run', '--runner', runner);

    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/^Error: [^\n]+\n$/) });
    expect(stderr).toMatch(remedy);
    expect(await task('one')).toMatchObject({ status: 'pending', attempts: 0 });
  });
});

describeWith(['docker'], 'lemming run with an image that the engine does not have', () => {
  it('names the remedy, and spends no attempt', async () => {
    const { run, task } = withTask({ LEMMING_SANDBOX: 'docker' });

    const { code, stderr } = await run('run', '--runner', GOOD_RUNNER, '--image', 'lemming-test-absent');

    expect({ code, stderr }).toEqual({
      code: 1,
      stderr: expect.stringMatching(/^Error: .*docker pull lemming-test-absent\n$/),
    });
    expect(await task('one')).toMatchObject({ status: 'pending', attempts: 0 });
  });
});

describe('lemming exec', () => {
  it("prints only the agent's closing message, and leaves the project's roadmap alone", async () => {
    const { run, ok, status, folder } = withTask();
    const runner = shellRunner(
      `echo x > x.txt; lemming complete $ID; echo '{"type":"final","text":"Wrote x."}'`,
    );

    const { code, stdout, stderr } = await run('exec', 'Write x', '--runner', runner);

    expect({ code, stdout }).toEqual({ code: 0, stdout: 'Wrote x.\n' });
    expect(stderr).toMatch(/^Tasks file: .+\nTask ID: \w+$/m);
    expect(git(folder, 'log', '-1', '--format=%s')).toBe('Write x');
    expect((await status()).tasks).toMatchObject([{ id: 'one', status: 'pending' }]);
    expect((await status('--run', 'write-x')).tasks).toMatchObject([
      { description: 'Write x', status: 'completed' },
    ]);
    await ok('cleanup', '--run-id', 'write-x');
    expect(await ok('runs')).toMatch(/^No runs yet/);
  });
});

describe.each(['exec', 'auto'])('lemming %s', (command) => {
  it('leaves no run behind that could not start', async () => {
    const { run, ok, folder } = withTask();

    expect((await run(command, 'Write x', '--runner', 'absent')).stderr).toMatch(/^Error: [^\n]+\n$/);

    expect(await ok('runs')).toMatch(/^No runs yet/);
    expect(git(folder, 'branch')).toBe('* main');
  });
});

describe('lemming doctor', () => {
  it("tries a real sandbox, and warns of a key in the project's .env", async () => {
    const { ok, folder } = withTask();
    writeFiles(folder, { '.env': 'ANTHROPIC_API_KEY=made-up-key\n' });

    const output = await ok('doctor', '--runner', GOOD_RUNNER);

    expect(output).toMatch(/^ok +sandbox /m);
    expect(output).toMatch(/^warning +\.env .*ANTHROPIC_API_KEY/m);
    expect(output).not.toContain('made-up-key');
  });

  it('says what each runner lacks when none is set up', async () => {
    const noModels = await serveOnLoopback((_, response) => response.writeHead(404).end());
    const env = {
      LEMMING_SANDBOX: 'docker',
      DOCKER_HOST: `unix://${scratch()}/absent.sock`,
      LEMMING_LOCAL_URL: noModels.url,
    };

    const { stdout } = await cliProject({ env }).run('doctor');

    expect(stdout).toMatch(
      /^failed +runner +None is set up[^]*claude .*ANTHROPIC_API_KEY[^]*codex .*OPENAI_API_KEY/m,
    );
  });

  it('gives the remedy for each failure, and skips what depends on it', async () => {
    const { run } = withTask({ LEMMING_SANDBOX: 'docker', DOCKER_HOST: `unix://${scratch()}/absent.sock` });

    const { code, stdout } = await run('doctor', '--runner', 'claude');

    expect(code).toBe(1);
    expect(stdout).toMatch(
      /^failed +engine .*--sandbox none.*\nskipped +sandbox .*\nfailed +runner .*ANTHROPIC_API_KEY/m,
    );
  });
});

describe('lemming demo', () => {
  it('needs no key and no Docker, and shows the check sending a task back', async () => {
    const { ok, status, folder } = cliProject({
      folder: scratch(),
      env: { LEMMING_SANDBOX: undefined, DOCKER_HOST: `unix://${scratch()}/absent.sock` },
    });

    expect(await ok('demo', 'tally')).toMatch(
      /scripted stand-in[^]*Sandbox: none[^]*\[words] The check `node --test` failed\.\n/,
    );

    const { verdicts } = await status('-C', 'tally');
    expect(verdicts).toEqual({ verified: 4, waived: 0, unchecked: 0 });
    expect(git(join(folder, 'tally'), 'rev-list', '--count', 'HEAD')).toBe('5');
  });
});
