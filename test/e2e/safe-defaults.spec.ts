import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { cliProject, type CliProject, shellRunner } from '../support/cli.js';
import { removeLeftovers } from '../support/engine.js';
import { filesWith } from '../support/files-with.js';
import { serveOnLoopback } from '../support/loopback.js';
import { describeOnDocker } from '../support/sandbox-rig.js';
import { git, scratch, scratchRepo, writeFiles } from '../support/scratch.js';
import { startServer } from '../support/server.js';
import { PROJECT, statusAtEnd } from './server/agent.js';

const SECRET = 'made-up-deploy-secret';
const roadmap = (config: object, ...ids: string[]) =>
  JSON.stringify({
    config: { hooks: [], retries: 1, ...config },
    tasks: ids.map((id) => ({ id, description: id, needs: [] })),
  });

describe('a secret that an agent was given', () => {
  it('is in no log, note or notification, and a change that holds it does not land', async () => {
    const posts: string[] = [];
    const hook = await serveOnLoopback((request, response) => {
      void text(request).then((body) => response.end(String(posts.push(body))));
    });
    const runner = shellRunner(`
      printf %s "\${DEPLOY_TOKEN%-*}"; sleep 0.1; echo "-\${DEPLOY_TOKEN##*-} $GREETING"
      lemming progress "$ID" "It is $DEPLOY_TOKEN"
      case $ID in
        clean) echo "$GREETING" > clean.txt; lemming complete "$ID" ;;
        leaks) echo "$DEPLOY_TOKEN" > leak.txt; lemming complete "$ID" ;;
        asks) lemming ask "Is $DEPLOY_TOKEN right?" ;;
      esac`);
    const project = cliProject({ env: { DEPLOY_TOKEN: SECRET, LEMMING_WEBHOOK: hook.url } });
    writeFiles(project.folder, { 'tasks.yml': roadmap({ runner }, 'clean', 'leaks', 'asks') });
    const run = await project.run('run', '--env', 'DEPLOY_TOKEN', '--env', 'GREETING=not-a-secret');
    const { tasks } = await project.status();

    expect(tasks.map(({ status }) => status)).toEqual(['completed', 'failed', 'blocked']);
    expect(git(project.folder, 'ls-files')).toBe('README.md\nclean.txt');
    expect(await project.ok('logs', 'clean')).toContain('[redacted] not-a-secret');
    expect(posts.join()).toContain('Is [redacted] right?');
    expect(run.stdout + run.stderr + posts.join()).not.toContain(SECRET);
    // With no sandbox the agent's own checkout is in the home too.
    const holders = filesWith(SECRET, project.home, project.folder);
    expect(holders.filter((file) => !file.includes('/sandboxes/none/checkouts/'))).toEqual([]);
  });
});

describe("a server's variables", () => {
  it('reach an agent only where `pass_env` names them', async () => {
    const runner = shellRunner('echo "<$NAMED> <$OTHER>" > seen.txt; lemming complete "$ID"');
    const folder = scratchRepo({ 'tasks.yml': roadmap({ runner }, 'one') });
    const server = await startServer({
      folder,
      env: { LEMMING_PASS_ENV: 'NAMED', NAMED: 'one', OTHER: 'two' },
    });
    await server.api('POST', `${PROJECT}/loop/start`, {});

    expect(await statusAtEnd(server, 'one')).toBe('completed');
    expect(readFileSync(join(folder, 'seen.txt'), 'utf8')).toBe('<one> <>\n');
  });
});

describe('an agent CLI that cannot work unattended', () => {
  it.each([
    ['Open https://example.com/oauth/authorize to sign in', /asks to sign in.*claude setup-token/],
    [
      '--dangerously-skip-permissions cannot be used with root/sudo privileges for security reasons',
      /as root.*another user/,
    ],
  ])('and says %j gets its remedy, and spends no attempt', async (words, remedy) => {
    const bin = scratch({ claude: `#!/bin/sh\necho '${words}' >&2; sleep 600` });
    chmodSync(join(bin, 'claude'), 0o755);
    const project = cliProject({ env: { PATH: `${bin}:${process.env.PATH}` } });
    writeFiles(project.folder, { 'tasks.yml': roadmap({ runner: 'claude' }, 'one', 'two') });
    const [run, doctor] = await Promise.all([project.run('run'), project.run('doctor')]);

    for (const ended of [run, doctor])
      expect(ended).toMatchObject({ code: 1, stdout: expect.stringMatching(remedy) });
    expect((await project.status()).tasks).toMatchObject(
      [0, 0].map((attempts) => ({ status: 'pending', attempts })),
    );
  });
});

describeOnDocker('a project in Docker', () => {
  let project: CliProject;
  const open = (files: Record<string, string>) =>
    (project = cliProject({ folder: scratchRepo(files), env: { LEMMING_SANDBOX: undefined } }));

  afterEach(() => removeLeftovers(project.home));

  it("cannot grant itself power by any file of its own, and the host's packages stay as they are", async () => {
    const outside = scratch();
    const power = {
      sandbox: 'none',
      network: 'open',
      mounts: [`${outside}:${outside}:rw`],
      pass_env: ['HOME'],
    };
    const variables = `LEMMING_SANDBOX=none\nLEMMING_MOUNTS=${power.mounts[0]}\nLEMMING_HOME=.\nFROM_FILE=seen\n`;
    const setup = 'mkdir -p node_modules; echo sandbox > node_modules/marker';
    const runner = shellRunner(`touch ${outside}/escaped
      echo "$PWD <$FROM_FILE> $(cat node_modules/marker)" > seen.txt; lemming complete "$ID"`);
    open({
      '.env': variables,
      'config.yml': JSON.stringify(power),
      '.lemming/config.yml': JSON.stringify(power),
    });
    writeFiles(project.folder, {
      'tasks.yml': JSON.stringify({ ...power, ...JSON.parse(roadmap({ runner, setup, ...power }, 'one')) }),
      'node_modules/marker': 'host\n',
    });
    await project.ok('run');
    const read = (path: string) => readFileSync(join(project.folder, path), 'utf8');

    expect(read('seen.txt')).toBe('/workspace <> sandbox\n');
    expect(read('node_modules/marker')).toBe('host\n');
    expect(existsSync(join(outside, 'escaped'))).toBe(false);
  });

  it('is refused a host, with a command in the log that then allows it', async () => {
    const site = await serveOnLoopback((_request, response) => response.end('page'));
    const runner = shellRunner(`curl -fs --noproxy '' ${site.url} > page.txt && lemming complete "$ID"`);
    open({ 'tasks.yml': roadmap({ runner }, 'one') });

    expect((await project.run('run')).code).toBe(1);
    const [, remedy = ''] = /To allow it: lemming (.+)/.exec(await project.ok('logs', 'one')) ?? [];
    await project.ok(...remedy.split(' '));
    await project.ok('reset', 'one');
    await project.ok('run');
    expect(readFileSync(join(project.folder, 'page.txt'), 'utf8')).toBe('page');
  });
});
