import { createHash } from 'node:crypto';
import { setImmediate as turn } from 'node:timers/promises';
import { IN_SANDBOX } from '@lemming/queue/job.js';
import { detached, uniqueSleep } from '../../../test/support/job-processes.js';
import { describeOnBoth, startRig } from '../../../test/support/sandbox-rig.js';
import { until } from '../../../test/support/until.js';

describeOnBoth('running a program', (sandbox) => {
  it('runs in the checkout with closed stdin, and returns its output and code', async () => {
    const rig = await startRig(sandbox, { files: { 'app/a.txt': 'content\n' } });
    const source = { kind: 'checkout', commit: rig.commit, subfolder: 'app' } as const;
    const run = await rig.run('cat - a.txt; echo warning > /dev/stderr; exit 3', { source });

    expect(run).toMatchObject({ stdout: 'content\n', stderr: 'warning\n', saves: [] });
    expect(run.result).toEqual({ kind: 'exited', code: 3, outOfMemory: false });
    expect(run.notices).toEqual([{ kind: 'started', worker: 'test-worker' }]);
    expect((await rig.run('kill -9 $$')).result).toEqual({ kind: 'exited', code: 137, outOfMemory: false });
  });

  it('delivers a long prompt, files, variables and lemming, and nothing else of the host', async () => {
    const rig = await startRig(sandbox, { env: { HOST_ONLY: 'visible' } });
    const prompt = `"é$(x)'\n${IN_SANDBOX.home}`.repeat(25_000);
    const tool = `#!/bin/sh
      cmp - "$1" && node -p 'crypto.createHash("md5").update(fs.readFileSync(process.env.LEMMING_PROMPT_FILE)).digest("hex")'
      [ "$URL" = "$LEMMING_URL/model" ] && [ "$HOME" = "${IN_SANDBOX.home}" ] && [ "$PWD" = "${IN_SANDBOX.folder}" ] && echo places
      echo "$TZ $LEMMING_TOKEN <$HOST_ONLY>"
      sh -lc 'lemming --help' | grep -q progress && echo cli
      echo refreshed > "$HOME/login"; echo other > "$HOME/other"`;
    const run = await rig.run('', {
      launch: {
        argv: [`${IN_SANDBOX.home}/bin/tool`, IN_SANDBOX.promptFile],
        env: { URL: `${IN_SANDBOX.gateway}/model` },
        files: { 'bin/tool': tool, login: 'old' },
        keepFiles: ['login', 'missing'],
        prompt,
        promptOnStdin: true,
      },
    });

    const digest = createHash('md5').update(prompt).digest('hex');
    expect(run.stdout + run.stderr).toBe(`${digest}\nplaces\nUTC made-up-job-token <>\ncli\n`);
    expect(run.result.files).toEqual({ login: 'refreshed\n' });
  });

  it("has a lemming that works whatever the agent's NODE_OPTIONS are", async () => {
    const rig = await startRig(sandbox);
    const run = await rig.run('NODE_OPTIONS="--max-old-space-size=300 --expose-gc" lemming --help');

    expect(run).toMatchObject({ stdout: expect.stringContaining('progress'), result: { code: 0 } });
  });

  it('names the remedy for a program that cannot start', async () => {
    const rig = await startRig(sandbox, { files: { 'tool.sh': 'true' } });
    const resultOf = async (...argv: string[]) => (await rig.run('', { launch: { argv } })).result;
    const cannotStart = (text: RegExp) => ({
      kind: 'cannot-start',
      message: expect.stringMatching(text) as string,
    });

    expect(await resultOf('no-such-agent')).toEqual(
      cannotStart(/no-such-agent.* not found.*(PATH|"agents")/),
    );
    expect(await resultOf('./tool.sh')).toEqual(cannotStart(/chmod \+x/));
    expect(await resultOf('true', 'x'.repeat(3_000_000))).toEqual(
      cannotStart(/too long.*LEMMING_PROMPT_FILE/),
    );
  });

  it('ends when the program does, though a detached child holds its output', async () => {
    const rig = await startRig(sandbox);
    const sleep = uniqueSleep();
    const run = await rig.run(`${detached(sleep.command)}; env -i ${sleep.command} & echo last`);

    expect(run).toMatchObject({ stdout: 'last\n', result: { kind: 'exited', code: 0 } });
    await until(() => sleep.running() === 0);
  });

  it('on a stop, kills every process, then saves the work and returns the kept files', async () => {
    const rig = await startRig(sandbox);
    const sleep = uniqueSleep();
    const script = `trap "" TERM; echo work > new.txt; echo kept > ~/login; ${detached(sleep.command)}; ${sleep.command}`;
    const job = rig.start(script, { launch: { keepFiles: ['login'] } });
    await until(() => sleep.running() === 2);
    const run = await job.stop();

    expect(run.result).toEqual({ kind: 'stopped', files: { login: 'kept\n' } });
    expect(await rig.savedFile(run, 'new.txt')).toBe('work\n');
    await until(() => sleep.running() === 0);
  });

  it('stops and saves even when the supervisor is frozen', async () => {
    const rig = await startRig(sandbox);
    const sleep = uniqueSleep();
    const job = rig.start(`echo work > new.txt; kill -STOP $PPID; ${sleep.command}`);
    await until(() => sleep.running() === 1);
    const run = await job.stop();

    expect(run.result).toEqual({ kind: 'stopped' });
    expect(await rig.savedFile(run, 'new.txt')).toBe('work\n');
    await until(() => sleep.running() === 0);
  });

  it('hides a secret that is printed in two parts, and one that is sent to the API', async () => {
    const rig = await startRig(sandbox);
    const call = `fetch(process.env.LEMMING_URL + "/api/notes", { method: "POST", body: '"made-up-secret"', headers: { authorization: "Bearer " + process.env.LEMMING_TOKEN } }).then((answer) => answer.text()).then(console.log)`;
    const run = await rig.run('printf "key made-up-"; sleep 0.1; echo secret; node -e "$CALL"', {
      secrets: ['made-up-secret'],
      launch: { env: { CALL: call } },
    });

    expect(run.stdout).toBe('key [redacted]\n{"number":1}\n');
    expect(run.calls).toEqual([{ method: 'POST', path: '/api/notes', body: '[redacted]' }]);
  });

  it('holds a program back while the link is slow, and loses none of its output', async () => {
    const rig = await startRig(sandbox);
    let bytes = 0;
    let finished = false;
    let behind = 0;
    const job = rig.start('head -c 64000000 /dev/zero; echo >&2', {
      link: {
        async output(stream, chunk) {
          if (stream === 'stderr') finished = true;
          else if (finished) behind += chunk.length;
          bytes += chunk.length;
          await turn();
        },
      },
    });
    await job.ended;

    expect(bytes).toBe(64_000_001);
    expect(behind).toBeLessThan(4_000_000);
  });

  it('runs no more jobs at once than its capacity, and lets a waiting one be stopped', async () => {
    const rig = await startRig(sandbox, { env: { LEMMING_CAPACITY: '1' } });
    const [first, second, third] = [
      rig.start('echo up; sleep 600'),
      rig.start('echo up'),
      rig.start('echo up'),
    ];
    await first.printed('up');

    expect(await second.stop()).toMatchObject({ result: { kind: 'stopped' }, notices: [] });
    expect(third.seen.notices).toEqual([]);
    await first.stop();
    expect((await third.ended).stdout).toBe('up\n');
  });
});

describe('with no sandbox', () => {
  const show = 'echo "$HOME|$HTTPS_PROXY|$JAVA_HOME|$SSL_CERT_FILE|$AWS_SECRET_ACCESS_KEY"';
  const env = {
    HOME: '/home/someone',
    JAVA_HOME: '/opt/java',
    SSL_CERT_FILE: '/opt/ca.pem',
    AWS_SECRET_ACCESS_KEY: 'made-up',
  };

  it("passes the host's toolchains and certificates, and HOME only for a host login", async () => {
    const rig = await startRig('none', { env: { ...env, HTTPS_PROXY: 'http://proxy.test' } });

    expect((await rig.run(show, { launch: { hostLogin: true } })).stdout).toBe(
      '/home/someone|http://proxy.test|/opt/java|/opt/ca.pem|\n',
    );
    expect((await rig.run(show)).stdout).toMatch(/jobs\/.*\/home\|http:\/\/proxy.test\|\/opt\/java\|/);
  });
});
