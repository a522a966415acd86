import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { installed } from '@lemming/base/install.js';
import { cliProject } from '../support/cli.js';
import { containersOf, removeLeftovers } from '../support/engine.js';
import { filesWith } from '../support/files-with.js';
import { type ModelServer, startModelServer } from '../support/model-server.js';
import { describeOnDocker, startRig } from '../support/sandbox-rig.js';
import { git, scratch, writeFiles } from '../support/scratch.js';
import { CHECK, installSemver, semverAgent, TASKS, USE } from '../support/semver-project.js';
import { until } from '../support/until.js';

const ROADMAP = JSON.stringify({
  config: { check: CHECK, setup: 'off', hooks: [] },
  tasks: TASKS.map(({ runner, name }) => ({ id: name, runner, description: `Export ${name}.` })),
});
const DONE = TASKS.map(() => ({
  status: 'completed',
  verdict: 'verified',
  attempts: 1,
  progress: expect.arrayContaining([expect.stringContaining('Added the export')]),
}));

describeOnDocker('`lemming run` with the real claude and codex, on a real package', () => {
  let model: ModelServer;
  const apis = () => model.requests.filter(({ turn }) => turn === 0).map(({ api }) => api);

  beforeEach(async () => void (model = await startModelServer(semverAgent)));
  afterEach(() => model.close());

  it("lands three checked commits from Docker, as the folder's owner, and leaves no container or key", async () => {
    const folder = installSemver(scratch());
    writeFiles(folder, { 'tasks.yml': ROADMAP });
    const project = cliProject({
      folder,
      env: { ...model.env, LEMMING_SANDBOX: undefined, LEMMING_NETWORK: 'none' },
    });
    try {
      await project.ok('run');
      await until(() => containersOf(project.home).length === 0);
    } finally {
      await removeLeftovers(project.home);
    }

    expect((await project.status()).tasks).toMatchObject(DONE);
    expect(apis()).toEqual(['anthropic', 'responses', 'anthropic']);
    expect(git(folder, '-c', 'safe.directory=*', 'rev-list', '--count', 'HEAD')).toBe('4');
    expect(statSync(join(folder, 'index.js')).uid).toBe(statSync(folder).uid);
    expect(execFileSync('node', ['-p', USE.code], { cwd: folder, encoding: 'utf8' }).trim()).toBe(USE.gives);
    expect(filesWith('"credential": "api-key"', project.home)).toHaveLength(3);
    expect(filesWith(model.key, project.home, folder)).toEqual([]);
  });

  it('does the same with --sandbox none, here inside a container that has no network', async () => {
    const folder = installSemver(scratch());
    writeFiles(folder, { 'tasks.yml': ROADMAP });
    const rig = await startRig('docker', {
      env: { LEMMING_MOUNTS: `${installed()}:/app,${folder}:/semver` },
    });
    const clean = Object.entries(model.env).map((entry) => entry.join('='));
    const script = `set -e; cp -r /semver ~/semver; cd ~/semver
      lemming() { node /app/dist/lemming.cjs "$@"; }
      lemming run --sandbox none >&2
      git rev-list --count HEAD; node -p '${USE.code}'; lemming status --json`;
    const run = await rig.run('', {
      launch: {
        argv: ['env', '-i', 'PATH=/usr/local/bin:/usr/bin:/bin', 'HOME=/tmp', ...clean, 'sh', '-c', script],
      },
      gateway: { network: 'none', allowHosts: [`127.0.0.1:${model.port}`], runnerHosts: [] },
    });
    const [commits, used, ...status] = run.stdout.split('\n');

    expect(run).toMatchObject({ result: { code: 0 } });
    expect([commits, used]).toEqual(['4', USE.gives]);
    expect(JSON.parse(status.join('')).tasks).toMatchObject(DONE);
    expect(apis()).toEqual(['anthropic', 'responses', 'anthropic']);
  });
});
