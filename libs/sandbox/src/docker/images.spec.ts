import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadOperator } from '@lemming/base/operator.js';
import { docker, removeLeftovers } from '../../../../test/support/engine.js';
import { serveOnLoopback } from '../../../../test/support/loopback.js';
import { mockNetwork } from '../../../../test/support/mock-network.js';
import { describeOnDocker, startRig } from '../../../../test/support/sandbox-rig.js';
import { git, scratch, scratchRepo } from '../../../../test/support/scratch.js';
import { engineProblem } from '../executor.js';
import { RunnerImage } from './runner-image.js';

const runnerTag = (env: NodeJS.ProcessEnv) =>
  new RunnerImage(loadOperator({}, { ...env, LEMMING_HOME: scratch() }).settings).tag;

it('tags the runner image by its agents, whatever their order', () => {
  expect(runnerTag({ LEMMING_AGENTS: 'Codex, claude,' })).toBe(runnerTag({}));
  expect(runnerTag({ LEMMING_AGENTS: 'claude' })).not.toBe(runnerTag({}));
});

it('names the remedy when no engine answers', async () => {
  const env = { DOCKER_HOST: `unix://${scratch()}/docker.sock` };
  const rig = await startRig('docker', { env });
  const remedy = /^No Docker engine answers at unix:.*--sandbox none\.$/;

  expect(await engineProblem(loadOperator({}, { ...env, LEMMING_HOME: rig.home }))).toMatch(remedy);
  await expect(rig.executor.preflight(() => undefined)).rejects.toMatchObject({ code: 'unavailable' });
  expect((await rig.run('true')).result).toEqual({
    kind: 'cannot-start',
    message: expect.stringMatching(remedy) as string,
  });
});

describeOnDocker('the runner image', () => {
  it('installs through the proxy with npm, pnpm, yarn, pip and git, none of them told of it', async () => {
    const served = scratch({
      'package/package.json': '{"name":"example","version":"1.0.0"}',
      'package/index.js': 'console.log("from npm")',
    });
    execFileSync('tar', ['czf', 'example.tgz', 'package'], { cwd: served });
    const wheel = scratchRepo({
      'example.py': 'print("from pip")',
      'example-1.0.dist-info/METADATA': 'Metadata-Version: 2.1\nName: example\nVersion: 1.0\n',
      'example-1.0.dist-info/WHEEL': 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
      'example-1.0.dist-info/RECORD': '',
    });
    git(wheel, 'archive', '--format=zip', '-o', join(served, 'example-1.0-py3-none-any.whl'), 'HEAD');
    git(served, 'clone', '-q', '--bare', scratchRepo({ file: 'from git\n' }), 'repo.git');
    git(join(served, 'repo.git'), 'update-server-info');
    const { port } = await serveOnLoopback((request, response) => {
      const file = join(served, new URL(request.url ?? '', 'http://mock').pathname);
      if (existsSync(file)) response.end(readFileSync(file));
      else response.writeHead(404).end();
    });
    const rig = await startRig('docker', { network: mockNetwork(port).network });
    const run = await rig.run(
      `set -e
      for add in 'npm install --no-audit --no-update-notifier' 'pnpm add --config.update-notifier=false' 'yarn add'; do
        (mkdir "\${add%% *}" && cd "\${add%% *}" && echo {} > package.json && $add http://nodejs.org/example.tgz >&2 && node -r example -e 0)
      done
      pip install --no-index http://files.pythonhosted.org/example-1.0-py3-none-any.whl >&2; python -c 'import example, pytest, ensurepip'
      git clone -q http://github.com/repo.git; cat repo/file; ls
      git clone -q http://example.com/repo.git refused`,
      { saves: false },
    );

    expect(run.stdout).toBe(
      `${'from npm\n'.repeat(3)}from pip\nfrom git\nREADME.md\nnpm\npnpm\nrepo\nyarn\n`,
    );
    expect(run.stderr).toContain('403');
    expect(run.notices).toContainEqual(
      expect.objectContaining({ kind: 'egress-refused', host: 'example.com' }),
    );
  });

  it('holds code caches that its Node accepts', async () => {
    const check = `const [fs, vm] = [require("fs"), require("vm")];
    for (const part of ["cli", "supervisor"]) {
      const file = (end) => fs.readFileSync("/opt/lemming/dist/parts/" + part + end);
      console.log(new vm.Script(String(file(".cjs")), { cachedData: file("." + process.versions.v8 + ".cache") }).cachedDataRejected);
    }`;
    const rig = await startRig('docker');
    const run = await rig.run(`echo '${check}' > /tmp/check.cjs; /opt/lemming/node /tmp/check.cjs`);

    expect(run.stdout).toBe('false\nfalse\n');
  });
});

describeOnDocker("the operator's own image", () => {
  /** Runs a job in the runner image as `script` changed it, with an entry point and a user that must not matter. */
  async function runIn(script: string) {
    const name = `lemming-test-${randomUUID()}`;
    docker('run', '--name', name, '--network', 'none', runnerTag(process.env), 'sh', '-c', script);
    docker('commit', '-c', 'ENTRYPOINT ["false"]', '-c', 'USER nobody', '-c', 'ENV OWN=own', name, name);
    docker('rm', name);
    const rig = await startRig('docker', { env: { LEMMING_IMAGE: name } });
    const run = await rig.run('touch new && echo "$OWN $(whoami)" && lemming --help > /dev/null');
    await rig.executor.close();
    await removeLeftovers(rig.home);
    const install = readFileSync(join(rig.home, 'sandboxes/docker/install-id'), 'utf8').trim();
    docker(
      'rmi',
      ...docker('images', '-q', '--filter', `label=lemming.programs=${install}`).split('\n').filter(Boolean),
      name,
    );
    return run;
  }

  it('needs only Node and git', async () => {
    expect(await runIn('userdel node')).toMatchObject({ stdout: 'own agent\n', result: { code: 0 } });
  });

  it.each(['node', 'git'])('is refused without %s', async (program) => {
    const { result } = await runIn(`rm -f /usr/bin/${program} /usr/local/bin/${program}`);

    expect(result).toEqual({
      kind: 'cannot-start',
      message: expect.stringMatching(new RegExp(`lacks ${program}`, 'i')) as string,
    });
  });

  it('is refused if the engine does not have it', async () => {
    const rig = await startRig('docker', { env: { LEMMING_IMAGE: 'lemming-test-missing' } });

    await expect(rig.executor.preflight(() => undefined)).rejects.toThrow('docker pull lemming-test-missing');
  });
});
