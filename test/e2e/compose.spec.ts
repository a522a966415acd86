import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { installed } from '@lemming/base/install.js';
import { cliProject, shellRunner } from '../support/cli.js';
import { composeProject, composeUp, hostAddress, type Stack } from '../support/compose.js';
import { docker } from '../support/engine.js';
import { call, startLocalServer } from '../support/local-server.js';
import { type ModelServer, startModelServer } from '../support/model-server.js';
import { describeWith } from '../support/needs.js';
import { freePort } from '../support/redis.js';
import { git, scratch, writeFiles } from '../support/scratch.js';
import { CHECK, installSemver, semverAgent, TASKS, USE } from '../support/semver-project.js';
import { until } from '../support/until.js';

const PROJECT = '/api/projects/semver';

describeWith(['docker', 'compose'], 'docker compose up', () => {
  const projects = scratch();
  let model: ModelServer;
  let local: Awaited<ReturnType<typeof startLocalServer>>;
  let redisPort: number;
  let stack: Stack;

  beforeAll(async () => {
    model = await startModelServer(semverAgent, { host: hostAddress() });
    local = await startLocalServer([call('write_file', { path: 'local.txt', content: 'local\n' }), 'Done.']);
    redisPort = await freePort();
    // As a user would write it: the workers must find the host behind `localhost`.
    const provider = `http://localhost:${model.port}`;
    stack = await composeUp({
      projects,
      env: {
        ...model.env,
        ANTHROPIC_BASE_URL: provider,
        OPENAI_BASE_URL: `${provider}/v1`,
        LEMMING_LOCAL_URL: local.url.replace('127.0.0.1', 'localhost'),
        LEMMING_HOST_PORTS: new URL(local.url).port,
        COMPOSE_PROFILES: 'tunnel',
        LEMMING_TUNNEL_METRICS: undefined,
        LEMMING_CHECKPOINT_SECONDS: '1',
        LEMMING_PRIVATE_ADDRESS: hostAddress(),
        LEMMING_REDIS_PORT: `${redisPort}`,
      },
    });
  }, 1_800_000);

  afterAll(() => Promise.all([stack?.down(), model.close()]));

  /** A project with no repository and one task, `only`. */
  function oneTask(name: string, runner: string) {
    const folder = join(projects, name);
    const roadmap = { config: { runner, hooks: [] }, tasks: [{ id: 'only', description: 'Write a file' }] };
    writeFiles(folder, { 'tasks.yml': JSON.stringify(roadmap, undefined, 1) });
    const path = `/api/projects/${name}`;
    return {
      folder,
      start: () => stack.call('POST', `${path}/loop/start`, {}),
      get: (part = '') => stack.call('GET', `${path}/tasks/only${part}`),
      async ended() {
        await until(async () => !(await stack.call('GET', `${path}/loop`)).running);
        return (await stack.call('GET', `${path}/roadmap`)).tasks[0];
      },
      read: (file: string) => readFileSync(join(folder, file), 'utf8'),
    };
  }

  it('publishes one port, keeps projects and socket apart, and shows no secret to `docker inspect`', async () => {
    const inspect = async (service: 'api' | 'worker' | 'redis') =>
      docker('inspect', ...(await stack.containers(service)));
    const [api, worker, redis] = await Promise.all([inspect('api'), inspect('worker'), inspect('redis')]);
    const bindings = (text: string) =>
      Object.values(JSON.parse(text)[0].HostConfig.PortBindings ?? {}).flat();
    expect([api, worker, redis].flatMap(bindings)).toMatchObject([{ HostIp: '127.0.0.1' }]);
    const binds = (text: string) =>
      JSON.parse(text)[0].Mounts.flatMap(({ Type, Destination }: Record<string, string>) =>
        Type === 'bind' ? [Destination] : [],
      );
    expect([api, worker, redis].map(binds)).toEqual([['/projects'], ['/var/run/docker.sock'], []]);
    expect(worker + redis).not.toContain(model.key);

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
    expect(tasks).toMatchObject(
      TASKS.map(() => ({
        status: 'completed',
        verdict: 'verified',
        attempts: 1,
        progress: ['Added the export'],
      })),
    );
    expect(model.requests.filter(({ turn }) => turn === 0).map(({ api }) => api)).toEqual([
      'anthropic',
      'responses',
      'anthropic',
    ]);
    const inProject = (...args: string[]) => git(folder, '-c', 'safe.directory=*', ...args);
    expect(inProject('rev-list', '--count', 'HEAD')).toBe('4');
    expect(inProject('status', '--porcelain', '--untracked-files=no')).toBe('');
    expect(statSync(join(folder, 'index.js')).uid).toBe(statSync(folder).uid);
    expect(execFileSync(process.execPath, ['-p', USE.code], { cwd: folder, encoding: 'utf8' })).toBe(
      `${USE.gives}\n`,
    );

    const stats = await stack.redis('info', 'commandstats');
    expect(Number(/cmdstat_zpopmin:calls=(\d+)/.exec(stats)?.[1])).toBeGreaterThanOrEqual(3);

    await until(() => stack.sandboxes().length === 0);
  }, 600_000);

  it("serves the CLI in its container and on the host, which leaves the project's files to it", async () => {
    const { folder } = oneTask('shared', 'true');
    const inside = (...args: string[]) =>
      stack.compose('exec', '-T', 'api', 'lemming', '-C', 'shared', ...args);
    await until(() => existsSync(join(folder, '.lemming/server/marker.json')));
    await inside('progress', 'only', 'From inside');
    const refused = await cliProject({ folder }).run('progress', 'only', 'With no token');
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('LEMMING_URL') });
    await cliProject({ folder, env: { LEMMING_TOKEN: stack.token } }).ok('progress', 'only', 'From the host');
    const { tasks } = JSON.parse(await inside('status', '--json'));
    expect(tasks).toMatchObject([{ progress: ['From inside', 'From the host'] }]);
    expect(await stack.compose('exec', '-T', 'api', 'lemming', 'allow', 'example.com')).toContain('Allowed');
  });

  it("reaches a model server on the host's loopback through the host-models profile", async () => {
    const task = oneTask('local', 'local');
    // Without it, the server would look for a model at the usual ports of whoever runs the tests.
    expect(await stack.compose('exec', '-T', 'api', 'printenv', 'LEMMING_LOCAL_URL')).toMatch(/:\d+\/v1\n$/);
    await expect(task.start()).rejects.toThrow('No model server answers');
    await stack.compose('up', '--no-build', '--detach', 'host-models');
    await until(() => task.start().catch(() => undefined));
    expect(await task.ended()).toMatchObject({ status: 'completed', attempts: 1 });
    expect(task.read('local.txt')).toBe('local\n');
  });

  it('finds the containers healthy', async () => {
    await until(async () => {
      const states = await stack.compose('ps', '--format', '{{.Health}}', 'api', 'worker', 'redis');
      return /^(healthy\n){3}$/.test(states);
    });
  });

  it("takes over a frozen worker's task from its checkpoint, with one container and one result", async () => {
    const task = oneTask(
      'frozen',
      shellRunner(`
        [ -e first ] || { echo kept > first; sleep 600; }
        cp first second; lemming complete "$ID"`),
    );
    await stack.ready(1);
    const [frozen = ''] = await stack.containers('worker');
    await task.start();
    await until(async () => JSON.stringify(await task.get('/diff').catch(() => '')).includes('first'));
    const before = stack.sandboxes();
    await stack.up('--no-recreate', '--scale', 'worker=2', 'worker');
    docker('pause', frozen);
    try {
      expect(await task.ended()).toMatchObject({ status: 'completed', attempts: 1 });
      expect(
        before.filter(
          (name) => docker('ps', '-qf', `name=${name}$`) && docker('top', name).includes('sleep 600'),
        ),
      ).toEqual([]);
    } finally {
      docker('unpause', frozen);
    }
    await stack.ready(2);
    const { items } = await task.get('/attempts');
    expect(items.map(({ outcome }: { outcome: string }) => outcome).sort()).toEqual(['crashed', 'landed']);
    expect(task.read('second')).toBe('kept\n');
  });

  it("prints a quick tunnel's link and answers to its name, or else runs a named tunnel", async () => {
    const link = `https://made-up-words.trycloudflare.com/#token=${stack.token}`;
    await until(async () => (await stack.compose('logs', 'api')).includes(link));
    const [, origin] = /--url (\S+)$/m.exec(await stack.compose('logs', 'tunnel')) ?? [];
    const curl = ['curl', '-so', '/dev/null', '-w', '%{http_code}', `${origin}/api/projects`];
    const statusAs = (host: string) =>
      stack.compose('exec', '-T', 'tunnel', ...curl, '-H', `Host: ${host}`, '--oauth2-bearer', stack.token);
    expect(await statusAs('made-up-words.trycloudflare.com')).toBe('200');
    expect(await statusAs('other-words.trycloudflare.com')).toBe('403');

    const named = composeProject(['compose.yaml', 'test/support/compose.test.yaml'], {
      TUNNEL_TOKEN: 'made-up',
    });
    const { tunnel } = JSON.parse(await named.compose('config', '--format', 'json', 'tunnel')).services;
    expect([tunnel.command.at(-1), tunnel.environment]).toEqual(['run', { TUNNEL_TOKEN: 'made-up' }]);
    await named.down();
  });

  it('gives work to a worker that has only the addresses and the secrets of a private network', async () => {
    await stack.compose('rm', '--stop', '--force', 'worker');
    const opened = ['--file', installed('docker/compose.private-network.yaml')];
    await stack.compose(...opened, 'up', '--no-build', '--detach', 'api', 'redis');
    const secret = (name: string) => stack.compose('exec', '-T', 'api', 'cat', `/secrets/${name}`);
    const remote = composeProject(['docker/compose.worker.yaml', 'test/support/compose.remote.yaml'], {
      LEMMING_URL: `http://${hostAddress()}:${stack.port}`,
      REDIS_URL: `redis://:${await secret('redis-password')}@${hostAddress()}:${redisPort}`,
      LEMMING_WORKER_TOKEN: await secret('worker-token'),
      LEMMING_WORKER_NAME: 'far',
    });
    try {
      await remote.up();
      await stack.ready(1);
      const task = oneTask('remote', 'claude');
      await task.start();
      expect(await task.ended()).toMatchObject({ status: 'completed', attempts: 1 });
      expect((await task.get('/attempts')).items).toMatchObject([{ worker: 'far' }]);
      expect(docker('inspect', ...(await remote.containers('worker')))).not.toContain(model.key);
    } finally {
      await remote.down();
    }
  });
});
