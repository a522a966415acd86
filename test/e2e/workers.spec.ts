import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { jest } from '@jest/globals';
import { Refusal } from '@lemming/base/refusal.js';
import { QueueExecutor } from '@lemming/queue/api/queue-executor.js';
import { admitWorkers } from '@lemming/queue/api/worker-door.js';
import { queueName } from '@lemming/queue/channel/protocol.js';
import { Queue } from 'bullmq';
import { jobBench } from '../support/job-bench.js';
import { describeWith } from '../support/needs.js';
import { startRedis } from '../support/redis.js';
import { scratch } from '../support/scratch.js';
import { until } from '../support/until.js';
import {
  launchWorker,
  WORKER_TOKEN,
  type WorkerProcess,
  type WorkerSetting,
} from '../support/worker-process.js';

const shell = (script: string) => ({ argv: ['sh', '-c', script], env: {} });
const EXITED = { kind: 'exited', code: 0 };

function isAlive(pid: number) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

describeWith(['redis'], 'jobs on workers', () => {
  const start = jobBench();
  let redis: Awaited<ReturnType<typeof startRedis>>;
  let api: Awaited<ReturnType<typeof openApi>>;
  let workers: WorkerProcess[] = [];

  async function openApi(port = 0, sandbox: 'none' | 'docker' = 'none') {
    const executor = await QueueExecutor.open({ redisUrl: redis.url, workerToken: WORKER_TOKEN, sandbox });
    const server = createServer().listen(port, '127.0.0.1');
    admitWorkers(server, { token: WORKER_TOKEN, accept: (socket) => executor.accept(socket) });
    await once(server, 'listening');
    const close = () => Promise.all([once(server.close(), 'close'), executor.close()]);
    return { executor, port: (server.address() as AddressInfo).port, close };
  }

  function launch(name: string, env: WorkerSetting['env'] = {}, home = scratch()) {
    const worker = launchWorker({
      name,
      home,
      env,
      apiUrl: `http://127.0.0.1:${api.port}`,
      redisUrl: redis.url,
    });
    workers.push(worker);
    return worker;
  }

  const stateOf = (name: string) => api.executor.workers().find((worker) => worker.name === name)?.state;

  async function ready(...setting: Parameters<typeof launch>) {
    const worker = launch(...setting);
    await until(() => stateOf(worker.name) === 'ready');
    return worker;
  }

  /** A job that writes a file, says its process id, and runs until it is released. */
  async function held() {
    const gate = join(scratch(), 'open');
    const run = start(api.executor, {
      launch: shell(`echo kept > work.txt; echo $$; until [ -e ${gate} ]; do sleep 0.1; done`),
    });
    const pid = Number(await until(() => run.seen.output));
    return { ...run, pid, release: () => writeFileSync(gate, '') };
  }

  beforeEach(async () => {
    redis = await startRedis();
    api = await openApi();
  });

  afterEach(async () => {
    await Promise.all([api.close(), ...workers.map((worker) => worker.kill())]);
    await redis.kill();
    workers = [];
  });

  it('waits for a worker, says why, and then carries code, output, calls and work both ways', async () => {
    const large = randomBytes(3_000_000);
    const call = `node -e "fetch(process.env.LEMMING_URL + '/api/x', { headers: { authorization: 'Bearer ' + process.env.LEMMING_TOKEN } }).then((r) => r.text()).then(console.log)"`;
    const run = jobBench({ large })(api.executor, {
      launch: shell(`(echo; cat large) | gzip > more; ${call}`),
      secrets: ['made-up-secret'],
    });
    await until(() =>
      run.seen.notices.some(
        (notice) => notice.kind === 'progress' && notice.text.includes('No worker is connected'),
      ),
    );

    const stored = await redis.use(async (client) =>
      Promise.all((await client.keys('*delivery*')).map((key) => client.hget(key, 'data'))),
    );
    expect(stored).toEqual([JSON.stringify({ job: run.job.id })]);

    await ready('one');
    expect(await run.result).toMatchObject(EXITED);
    expect(run.worker()).toBe('one');
    expect(run.seen.output).toContain('{"heard":"/api/x"}');
    expect(run.file('more').length).toBeGreaterThan(large.length);

    const refused = start(
      api.executor,
      { launch: shell('echo x > x') },
      { save: () => Promise.reject(new Refusal('too-large', 'Too much.')) },
    );
    expect(await refused.result).toMatchObject({
      kind: 'unsaved',
      message: expect.stringContaining('Too much.'),
    });
  });

  it('runs a job once however often it is delivered, and stops it with its work saved', async () => {
    await Promise.all([ready('one'), ready('two')]);
    const run = await held();
    await redis.use(async (connection) => {
      const queue = new Queue(queueName(WORKER_TOKEN), { connection });
      await queue.addBulk([1, 2, 3, 4].map(() => ({ name: 'job', data: { job: run.job.id } })));
      await until(async () => (await queue.getCompletedCount()) === 4);
      await queue.close();
    });
    expect(run.seen.notices.filter(({ kind }) => kind === 'started')).toHaveLength(1);
    run.stop();
    expect(await run.result).toMatchObject({ kind: 'stopped' });
    expect(isAlive(run.pid)).toBe(false);
    expect(run.savedPaths()).toContain('work.txt');
  });

  it.each(['flushed', 'killed'])('loses neither running nor waiting jobs when Redis is %s', async (fate) => {
    await ready('one', { LEMMING_CAPACITY: '1' });
    const running = await held();
    const [waiting, cancelled] = [
      start(api.executor, { launch: shell('true') }),
      start(api.executor, { launch: shell('true') }),
    ];
    await until(() => waiting.seen.notices.length);
    cancelled.stop();
    if (fate === 'flushed') await redis.use((client) => client.flushall());
    else {
      await redis.kill();
      await until(() => api.executor.problem()?.includes('Redis at'));
      await redis.start();
    }
    expect(api.executor.workers()).toMatchObject([{ capacity: 1, busy: 1 }]);
    running.release();
    expect(await Promise.all([running.result, waiting.result, cancelled.result])).toMatchObject([
      EXITED,
      EXITED,
      { kind: 'stopped' },
    ]);
    expect(cancelled.worker()).toBeUndefined();
  });

  it('lets projects take turns', async () => {
    const order = join(scratch(), 'order');
    const runs = ['a', 'a', 'a', 'a', 'b', 'b'].map((project) =>
      start(api.executor, { project, launch: shell(`printf ${project} >> ${order}`) }),
    );
    await ready('one', { LEMMING_CAPACITY: '1' });
    await Promise.all(runs.map((run) => run.result));
    expect(readFileSync(order, 'utf8')).toBe('ababaa');
  });

  it("loses a killed worker's job, and resumes it where its checkout is", async () => {
    const home = scratch();
    const first = await ready('first', {}, home);
    const run = await held();
    await Promise.all([ready('elsewhere'), ready('neighbour', {}, home)]);
    await first.kill();
    expect(await run.result).toMatchObject({ kind: 'lost' });
    await until(() => !isAlive(run.pid));
    const resumed = start(api.executor, { launch: shell('cat work.txt'), resumes: [run.job.id] });
    expect(await resumed.result).toMatchObject(EXITED);
    expect([resumed.worker(), resumed.seen.output]).toEqual(['neighbour', 'kept\n']);
  });

  it('shuts out a frozen worker, which stops its job when it wakes, and works again', async () => {
    const worker = await ready('one');
    const run = await held();
    worker.signal('SIGSTOP');
    expect(await run.result).toMatchObject({ kind: 'lost' });
    const before = structuredClone(run.seen);
    worker.signal('SIGCONT');
    await until(() => !isAlive(run.pid));
    await until(() => stateOf('one') === 'ready');
    expect(JSON.stringify(run.seen)).toBe(JSON.stringify(before));
    worker.signal('SIGTERM');
    expect(await worker.exited).toBe(0);
  });

  it('stops its jobs when it loses the API, and gets them back even if it restarts and calls last', async () => {
    const first = await ready('one');
    const run = await held();
    await ready('elsewhere');
    await api.close();
    await until(() => !isAlive(run.pid));
    await first.kill();
    api = await openApi(api.port);
    await until(() => stateOf('elsewhere') === 'ready');
    // So that a slow start of the worker cannot use up the time for which the job is kept.
    const clock = jest.spyOn(performance, 'now').mockReturnValue(0);
    const resumed = start(api.executor, { launch: shell('cat work.txt'), resumes: [run.job.id] });
    await ready('again', {}, first.home).finally(() => clock.mockRestore());
    expect(await resumed.result).toMatchObject(EXITED);
    expect([resumed.worker(), resumed.seen.output]).toEqual(['again', 'kept\n']);
  });

  it('keeps the job of a killed sandbox for its own worker, also while that is full', async () => {
    await ready('one', { LEMMING_CAPACITY: '1' });
    const run = await held();
    process.kill(Number(execFileSync('ps', ['-o', 'ppid=', '-p', `${run.pid}`])), 'SIGKILL');
    expect(await run.result).toMatchObject({ kind: 'lost' });
    const other = await held();
    await ready('elsewhere');
    const resumed = start(api.executor, { launch: shell('cat work.txt'), resumes: [run.job.id] });
    await until(() => JSON.stringify(resumed.seen.notices).includes('unsaved files'));
    other.release();
    expect(await resumed.result).toMatchObject(EXITED);
    expect([resumed.worker(), resumed.seen.output]).toEqual(['one', 'kept\n']);
  });

  it('drains on SIGTERM, and hands its jobs back with their work on a second', async () => {
    const worker = await ready('one');
    const [finishing, long] = await Promise.all([held(), held()]);
    worker.signal('SIGTERM');
    await until(() => stateOf('one') === 'draining');
    const late = start(api.executor, { launch: shell('true') });
    finishing.release();
    expect(await finishing.result).toMatchObject(EXITED);
    worker.signal('SIGTERM');
    expect(await long.result).toMatchObject({ kind: 'lost' });
    expect(long.savedPaths()).toContain('work.txt');
    expect(await worker.exited).toBe(0);
    expect(late.worker()).toBeUndefined();
  });

  it.each([
    [{ LEMMING_WORKER_TOKEN: 'another-token-0123456789' }, 'Set LEMMING_WORKER_TOKEN'],
    [{ LEMMING_SANDBOX: 'docker', DOCKER_HOST: `unix://${scratch()}/none.sock` }, 'the same LEMMING_SANDBOX'],
    [{ REDIS_URL: '' }, 'Set REDIS_URL'],
  ])('turns away a worker that is set up wrongly: %#', async (env, remedy) => {
    const worker = launch('one', env);
    expect(await worker.exited).toBe(1);
    expect(worker.output.stderr).toContain(remedy);
    expect(api.executor.workers()).toEqual([]);
  });

  it("passes preflight with no worker, and fails it with a worker's missing engine", async () => {
    await api.close();
    api = await openApi(0, 'docker');
    const said: string[] = [];
    await api.executor.preflight((text) => said.push(text));
    expect(said).toHaveLength(1);
    const socket = join(scratch(), 'none.sock');
    launch('one', { LEMMING_SANDBOX: 'docker', DOCKER_HOST: `unix://${socket}` });
    await until(() => stateOf('one') === 'unhealthy');
    await expect(api.executor.preflight(() => undefined)).rejects.toMatchObject({
      code: 'unavailable',
      message: expect.stringMatching(/^Worker one: .*Docker/),
    });
  });
});
