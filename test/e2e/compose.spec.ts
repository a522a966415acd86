import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { composeUp, hostAddress, type Stack } from '../support/compose.js';
import { docker } from '../support/engine.js';
import { commands, type ModelServer, startModelServer } from '../support/model-server.js';
import { describeWith } from '../support/needs.js';
import { git, scratch } from '../support/scratch.js';
import { until } from '../support/until.js';

const PROJECT = '/api/projects/semver';
const CHECK = 'test "$(node bin/semver.js --increment minor 1.2.3)" = 1.3.0';
const TASKS = [
  { runner: 'claude', name: 'isStable', code: '(v) => !module.exports.prerelease(v)' },
  { runner: 'codex', name: 'nextMajor', code: '(v) => module.exports.inc(v, "major")' },
  { runner: 'claude', name: 'newest', code: '(list) => module.exports.rsort([...list])[0]' },
];

/** The package as the registry has it, in a repository that root does not own. */
function installSemver(projects: string) {
  execFileSync('npm', ['pack', '--silent', 'semver@7.7.2'], { cwd: projects });
  const folder = join(projects, 'semver');
  execFileSync('sh', ['-c', 'tar -xzf semver-*.tgz && rm semver-*.tgz && mv package semver'], {
    cwd: projects,
  });
  git(folder, 'init', '-q', '-b', 'main');
  git(folder, 'add', '-A');
  git(folder, 'commit', '-q', '-m', 'semver 7.7.2');
  if (process.getuid?.() === 0) execFileSync('chown', ['-R', '1234:1234', folder]);
  return folder;
}

const agent = commands((prompt) => {
  const task = TASKS.findLast(({ name }) => prompt.includes(`Export ${name}.`));
  return [
    `echo 'module.exports.${task?.name} = ${task?.code}' >> index.js`,
    'lemming progress "$LEMMING_PARENT_TASK_ID" "Worked in $(hostname)" && lemming complete "$LEMMING_PARENT_TASK_ID"',
  ];
});

describeWith(['docker', 'compose'], 'docker compose up', () => {
  const projects = scratch();
  let model: ModelServer;
  let stack: Stack;

  beforeAll(async () => {
    model = await startModelServer(agent, { host: hostAddress() });
    // As a user would write it: the workers must find the host behind `localhost`.
    const local = `http://localhost:${model.port}`;
    stack = await composeUp({
      projects,
      env: { ...model.env, ANTHROPIC_BASE_URL: local, OPENAI_BASE_URL: `${local}/v1` },
    });
  }, 1_800_000);

  afterAll(() => Promise.all([stack?.down(), model.close()]));

  it('publishes one port, keeps projects and socket apart, and shows no secret to `docker inspect`', async () => {
    const inspect = async (service: 'api' | 'worker' | 'redis') =>
      docker('inspect', ...(await stack.containers(service)));
    const [api, worker, redis] = await Promise.all([inspect('api'), inspect('worker'), inspect('redis')]);
    const bindings = (text: string) =>
      Object.values(JSON.parse(text)[0].HostConfig.PortBindings ?? {}).flat();
    expect([api, worker, redis].flatMap(bindings)).toMatchObject([{ HostIp: '127.0.0.1' }]);
    expect([api.includes(projects), api.includes('docker.sock')]).toEqual([true, false]);
    expect([worker.includes(projects), worker.includes(model.key), worker.includes('docker.sock')]).toEqual([
      false,
      false,
      true,
    ]);

    const secrets = (await stack.compose('exec', '-T', 'api', 'grep', '-rh', '.', '/secrets'))
      .trim()
      .split('\n');
    expect(secrets).toEqual([expect.stringMatching(/^\w{64}$/), expect.stringMatching(/^\w{64}$/)]);
    for (const secret of [...secrets, stack.token]) expect(api + worker + redis).not.toContain(secret);
    expect(await stack.compose('exec', '-T', 'redis', 'redis-cli', 'ping')).toContain('NOAUTH');
    expect((await fetch(`${stack.url}/api/projects`)).status).toBe(401);
    expect(await (await fetch(stack.url)).text()).toContain('<html');
  });

  it('takes three tasks from REST through Redis to claude and codex, and lands three commits', async () => {
    const folder = installSemver(projects);
    await stack.call('PUT', `${PROJECT}/hooks`, { names: [] });
    await stack.call('PATCH', `${PROJECT}/config`, { check: CHECK, setup: 'off' });
    for (const { runner, name } of TASKS)
      await stack.call('POST', `${PROJECT}/tasks`, { runner, description: `Export ${name}.` });
    await stack.call('POST', `${PROJECT}/loop/start`, {});
    await until(async () => !(await stack.call('GET', `${PROJECT}/loop`)).running, 1_500_000);

    const { tasks } = await stack.call('GET', `${PROJECT}/roadmap`);
    expect(tasks).toMatchObject(TASKS.map(() => ({ status: 'completed', verdict: 'verified', attempts: 1 })));
    expect(model.requests.filter(({ turn }) => turn === 0).map(({ api }) => api)).toEqual([
      'anthropic',
      'responses',
      'anthropic',
    ]);
    const inProject = (...args: string[]) => git(folder, '-c', 'safe.directory=*', ...args);
    expect(inProject('rev-list', '--count', 'HEAD')).toBe('4');
    expect(inProject('status', '--porcelain', '--untracked-files=no')).toBe('');
    expect(statSync(join(folder, 'index.js')).uid).toBe(statSync(folder).uid);
    const use =
      's = require("./index.js"); [s.isStable("1.0.0"), s.nextMajor("1.2.3"), s.newest(["1.0.0", "1.10.0"])].join()';
    expect(execFileSync(process.execPath, ['-p', use], { cwd: folder, encoding: 'utf8' })).toBe(
      'true,2.0.0,1.10.0\n',
    );

    const stats = await stack.compose(
      'exec',
      '-T',
      'redis',
      'sh',
      '-c',
      'REDISCLI_AUTH=$(cat /secrets/redis-password) redis-cli info commandstats',
    );
    expect(Number(/cmdstat_zpopmin:calls=(\d+)/.exec(stats)?.[1])).toBeGreaterThanOrEqual(3);

    const used = new Set([...JSON.stringify(tasks).matchAll(/Worked in (\w+)/g)].map((match) => match[1]));
    expect(used.size).toBe(3);
    await until(
      () =>
        !docker('ps', '-aq')
          .split('\n')
          .some((container) => used.has(container)),
    );
    // Those that are left have had no job: they were started ahead of one, and go with their worker.
    await stack.compose('stop', 'worker');
    await until(() => stack.sandboxes().length === 0);
  }, 1_800_000);
});
