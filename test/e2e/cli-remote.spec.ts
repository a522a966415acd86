import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { cliProject, GOOD_RUNNER, shellRunner, type Started } from '../support/cli.js';
import { git, scratch, scratchRepo } from '../support/scratch.js';
import { until } from '../support/until.js';

describe('the CLI against a server', () => {
  const token = 'made-up-token-for-this-test-only-0123456789';
  const served = cliProject({ folder: scratchRepo(), env: { LEMMING_TOKEN: token } });
  const remote = cliProject({ folder: scratch(), env: { LEMMING_TOKEN: token, LEMMING_SANDBOX: undefined } });
  let server: Started;

  beforeAll(async () => {
    server = served.start(['serve', '--port', '0']);
    [remote.env.LEMMING_URL] = await until(() => /http:\/\/127\.0\.0\.1:\d+/.exec(server.output.stdout));
    await remote.ok('hooks', 'set');
  });
  afterAll(async () => {
    server.child.kill('SIGTERM');
    await server.ended;
  });

  it('starts a run there and follows it', async () => {
    const id = await remote.ok('add', 'Write a file');

    const output = await remote.ok('run', '--runner', GOOD_RUNNER);

    expect(output).toContain(
      `[${id}] Attempt 1/3: Write a file\n[${id}] Task completed successfully! (unchecked)`,
    );
    expect(output).toMatch(/All tasks completed!$/);
    expect(git(served.folder, 'show', `HEAD:${id}.txt`)).toBe(id);
    expect(existsSync(remote.home)).toBe(false);
  });

  it('prints the closing message of `exec`, and passes --env', async () => {
    const runner = shellRunner(`lemming complete $ID; echo '{"type":"final","text":"'$WORD'"}'`);
    expect(await remote.ok('exec', 'Say it', '--runner', runner, '--env', 'WORD=hello')).toBe('hello');
  });

  it('leaves no run behind that could not start', async () => {
    expect((await remote.run('exec', 'Never', '--runner', 'absent')).code).toBe(1);
    expect(await remote.ok('runs')).not.toContain('Never');
  });

  it('leaves the run going on Ctrl-C, and can join it again until `stop`', async () => {
    const id = await remote.ok('add', 'Take long');
    const follower = remote.start(['run', '--runner', shellRunner('sleep 600')]);
    await until(() => follower.output.stdout.includes('Attempt 1'));

    follower.child.kill('SIGINT');

    expect(await follower.ended).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('`lemming stop` stops it'),
    });
    const second = remote.start(['run']);
    await until(() => second.output.stdout.includes('Attempt 1'));
    expect(await remote.ok('stop')).toBe('Stopping the loop.');
    expect(await second.ended).toMatchObject({ code: 1, stdout: expect.stringContaining('Stopped') });
    expect((await remote.task(id)).status).toBe('pending');
  });

  it('honours a read-only token that was made on the host, until it is revoked', async () => {
    const env = { LEMMING_TOKEN: await served.ok('token', 'create', 'phone', '--read-only') };

    expect((await remote.start(['status'], { env }).ended).code).toBe(0);
    expect((await remote.start(['add', 'No'], { env }).ended).stderr).toContain('read-only');
    await remote.ok('token', 'revoke', 'phone');
    expect((await remote.start(['status'], { env }).ended).code).toBe(1);
  });

  it("is reached through a marker's loopback address", async () => {
    const { items } = JSON.parse(await remote.ok('projects', '--json'));
    const marker = JSON.stringify({ version: 1, project: items[0].name, url: remote.env.LEMMING_URL });
    const marked = cliProject({
      folder: scratch({ '.lemming/server/marker.json': marker }),
      env: { LEMMING_TOKEN: token },
    });

    const id = await marked.ok('add', 'By way of the marker');

    expect((await served.task(id)).description).toBe('By way of the marker');
    expect(existsSync(join(marked.folder, 'tasks.yml'))).toBe(false);
  });

  it.each([
    [['run', '--sandbox', 'none'], /server chooses its own sandbox/],
    [['--tasks-file', 'other.yml', 'status'], /--project NAME/],
    [['--project', 'absent', 'status'], /absent/],
    [['init'], /Unset LEMMING_URL/],
  ])('refuses %j', async (args, message) => {
    expect(await remote.run(...args)).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});
