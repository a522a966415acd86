import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { shellRunner } from '../support/cli.js';
import { describeWith } from '../support/needs.js';
import { startRedis } from '../support/redis.js';
import { git, scratch, writeFiles } from '../support/scratch.js';
import { launchServer } from '../support/server-process.js';
import { until } from '../support/until.js';
import { launchWorker, WORKER_TOKEN } from '../support/worker-process.js';

const PROJECTS = ['north', 'east', 'south', 'west'];
const IDS = Array.from({ length: 10 }, (_, index) => `task${index}`);

describeWith(['redis'], 'two workers with their own state folders', () => {
  it('land 40 tasks over 4 projects exactly once each, while one of them is killed', async () => {
    const [projects, marks, doomedHome] = [scratch(), scratch(), scratch()];
    // Once the trap is set, an agent on the doomed worker hangs, so that the kill surely finds a job.
    const runner = shellRunner(`
      echo "$ID" > "$ID.txt"
      case $PWD in ${doomedHome}/*) [ ! -e ${marks}/trap ] || { touch ${marks}/caught; sleep 600; } ;; esac
      lemming complete "$ID"`);
    for (const name of PROJECTS) {
      const folder = join(projects, name);
      const tasks = IDS.map((id) => ({ id, description: `Write ${id}`, needs: [] }));
      writeFiles(folder, {
        'tasks.yml': JSON.stringify({ config: { runner, hooks: [] }, tasks }, undefined, 1),
        'README.md': name,
      });
      git(folder, 'init', '-q', '-b', 'main');
      git(folder, 'add', 'README.md');
      git(folder, 'commit', '-q', '-m', 'Start');
    }
    const subjects = (name: string) => git(join(projects, name), 'log', '--format=%s').split('\n');

    const redis = await startRedis();
    const env = { REDIS_URL: redis.url, LEMMING_WORKER_TOKEN: WORKER_TOKEN };
    const server = await launchServer({ folder: projects, projects, home: scratch(), env });
    const setting = { apiUrl: server.url, redisUrl: redis.url, env: { LEMMING_CAPACITY: '2' } };
    const doomed = launchWorker({ ...setting, name: 'doomed', home: doomedHome });
    const survivor = launchWorker({ ...setting, name: 'survivor', home: scratch() });
    const get = async (path: string) => (await server.api('GET', path)).body;
    try {
      await until(async () => (await get('/api/workers')).items.length === 2);
      for (const name of PROJECTS)
        expect((await server.api('POST', `/api/projects/${name}/loop/start`, {})).status).toBe(200);
      await until(() => PROJECTS.every((name) => subjects(name).length > 1));
      writeFiles(marks, { trap: '' });
      await until(() => readdirSync(marks).includes('caught'));
      await doomed.kill();

      for (const name of PROJECTS) {
        await until(async () => !(await get(`/api/projects/${name}/loop`)).running, 240_000);
        const { tasks } = await get(`/api/projects/${name}/roadmap`);
        expect(tasks).toMatchObject(IDS.map((id) => ({ id, status: 'completed', attempts: 1 })));
        expect(subjects(name).sort()).toEqual([
          'Start',
          ...IDS.map((id) => expect.stringContaining(`Write ${id}`)),
        ]);
        expect(git(join(projects, name), 'ls-files', '*.txt').split('\n')).toHaveLength(IDS.length);
      }
      expect((await get('/api/workers')).items).toMatchObject([
        { name: 'survivor', state: 'ready', busy: 0 },
      ]);
    } finally {
      await server.stop();
      await Promise.all([doomed.kill(), survivor.kill(), redis.kill()]);
    }
  }, 400_000);
});
