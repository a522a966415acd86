import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { loadOperator } from '@lemming/base/operator.js';
import { locateProject } from '@lemming/roadmap/locate.js';
import { scratch } from '../../../test/support/scratch.js';
import { catalog } from './catalog.js';
import { createClient } from './client.js';
import { dispatch } from './dispatch.js';
import type { Caller, Place } from './host.js';
import { matchRoute } from './match.js';
import { type Name, routes } from './routes.js';

const project = '-';
const THREE =
  'tasks:\n- {id: a, description: Add apples}\n- {id: b, description: Bake bread}\n- {id: c, description: Cut cake}\n';

function open(files: Record<string, string | Buffer> = { 'tasks.yml': THREE }) {
  const folder = scratch(files);
  const home = scratch();
  const place: Place = {
    home,
    operator: () => loadOperator({}, { LEMMING_HOME: home }),
    project: () => locateProject({ cwd: folder, home }),
  };
  const as = (caller: Caller) =>
    createClient((request, { signal }) => dispatch(request, caller, place, signal));
  const order = async () => (await as('read')('listTasks', { project })).items.map(({ id }) => id).join('');
  return { folder, place, call: as('full'), as, order };
}

const pathOf = (name: Name) => routes[name].path.replace(/\{\w+\}/g, '0');
const names = Object.keys(routes) as Name[];

describe('routes', () => {
  it('each lead to their own operation, and name only fields that its input has', () => {
    for (const name of names) {
      const { params, name: matched } = matchRoute({ method: routes[name].method, path: pathOf(name) });
      expect(matched).toBe(name);
      expect(['project', ...Object.keys(catalog[name].input().shape)]).toEqual(
        expect.arrayContaining(Object.keys(params)),
      );
    }
  });

  it('carry any id there and back', () =>
    fc.assert(
      fc.asyncProperty(fc.string({ unit: 'grapheme', minLength: 1 }), async (id) => {
        fc.pre(id.trim() !== '');
        const echo = createClient(async (request) => ({ status: 200, body: matchRoute(request).params }));
        expect(await echo('getTask', { project, id })).toEqual({ project, id });
      }),
      { seed: 3 },
    ));

  it('refuse a read-only token everything that is not a GET', async () => {
    const { place, as } = open();
    for (const name of names.filter((each) => routes[each].method !== 'GET')) {
      const { status } = await dispatch({ method: routes[name].method, path: pathOf(name) }, 'read', place);
      expect([name, status]).toEqual([name, 403]);
    }
    expect((await as('read')('getTask', { project, id: 'a' })).description).toBe('Add apples');
  });

  it.each([
    ['GET', '/api/projects/-/tasks?limit=many', undefined, 400],
    ['GET', '/api/projects/-/tasks?__proto__=1&colour=red', undefined, 400],
    ['GET', '/api/projects/-/tasks/%E0%A4%A', undefined, 400],
    ['POST', '/api/projects/-/tasks', ['a list'], 400],
    ['POST', '/api/projects/-/tasks', { description: ' ' }, 400],
    ['POST', '/api/projects/-/tasks', { description: 'x', start: true }, 424],
    ['GET', '/api/projects/-/tasks?run=../..', undefined, 404],
    ['GET', '/api/nothing', undefined, 404],
  ])('answer %s %s %j with one error shape, and change nothing', async (method, path, body, status) => {
    const { place, order } = open();
    expect(await dispatch({ method, path, body }, 'full', place)).toEqual({
      status,
      body: { error: { code: expect.any(String), message: expect.stringMatching(/^[^\n]+$/) } },
    });
    expect(await order()).toBe('abc');
  });
});

describe('tasks', () => {
  it('are searched, filtered and paged', async () => {
    const { call, place } = open();
    await call('addProgress', { project, id: 'c', text: 'Needs more APPLES' });
    await call('completeTask', { project, id: 'b' });

    expect(await call('listTasks', { project, q: 'apples', limit: 1 })).toMatchObject({
      items: [{ id: 'a' }],
      total: 2,
      next: 1,
    });
    const last = await call('listTasks', { project, q: 'apples', limit: 1, offset: 1 });
    expect(last).toEqual({ items: [expect.objectContaining({ id: 'c', index: 2 })], total: 2 });
    expect((await call('listTasks', { project, status: ['completed', 'failed'] })).items).toMatchObject([
      { id: 'b' },
    ]);
    const path = '/api/projects/-/tasks?status=pending,completed';
    expect((await dispatch({ method: 'GET', path }, 'read', place)).body).toMatchObject({ total: 3 });
  });

  it('move before or after another', async () => {
    const { call, order } = open();
    await call('editTask', { project, id: 'a', after: 'b' });
    expect(await order()).toBe('bac');
    await call('editTask', { project, id: 'b', before: 'c' });
    expect(await order()).toBe('abc');
    await call('editTask', { project, id: 'c', before: 'a' });
    expect(await order()).toBe('cab');
  });

  it('report an edit that raced another, and keep the first', async () => {
    const { call } = open();
    const seen = { description: 'Add apples', runner: null };
    await call('editTask', { project, id: 'a', description: 'Add pears', seen });

    await expect(
      call('editTask', { project, id: 'a', description: 'Add plums', seen }),
    ).rejects.toMatchObject({ code: 'conflict' });
    expect((await call('getTask', { project, id: 'a' })).description).toBe('Add pears');
  });

  it('are retried with feedback, keeping their notes', async () => {
    const { call } = open();
    await call('addProgress', { project, id: 'a', text: 'First try' });
    await call('failTask', { project, id: 'a', reason: 'Sour' });

    const task = await call('retryTask', { project, id: 'a', feedback: 'Use sweet ones' });

    expect(task).toMatchObject({ status: 'pending', progress: ['First try', 'Feedback: Use sweet ones'] });
    expect(task.reason).toBeUndefined();
  });

  it('can be waited for', async () => {
    const { call } = open();
    expect(await call('waitForTask', { project, id: 'a', timeout: 0 })).toMatchObject({
      ended: false,
      running: false,
    });

    const waiting = call('waitForTask', { project, id: 'a', timeout: 600 });
    await call('completeTask', { project, id: 'a' });
    expect(await waiting).toMatchObject({ ended: true, task: { status: 'completed' } });

    const gone = new AbortController();
    const abandoned = call('waitForTask', { project, id: 'b', timeout: 600 }, { signal: gone.signal });
    gone.abort();
    expect((await abandoned).ended).toBe(false);
  });
});

describe('settings and context', () => {
  it('change only the keys that are given, and null restores a default', async () => {
    const { call } = open();
    await call('editConfig', { project, retries: 5, parallel: 4 });
    expect(await call('editConfig', { project, parallel: null, seen: { parallel: 4 } })).toMatchObject({
      retries: 5,
      parallel: 2,
    });
    await expect(call('editConfig', { project, retries: 1, seen: { retries: 3 } })).rejects.toMatchObject({
      code: 'conflict',
    });
  });

  it('report a context or note that changed meanwhile', async () => {
    const { call } = open();
    await call('setContext', { project, context: 'One', seen: '' });
    await expect(call('setContext', { project, context: 'Two', seen: '' })).rejects.toMatchObject({
      code: 'conflict',
    });

    for (const text of ['first', 'second']) await call('addProgress', { project, id: 'a', text });
    const first = { project, id: 'a', index: 0, seen: 'first' };
    expect((await call('deleteProgress', first)).progress).toEqual(['second']);
    await expect(call('deleteProgress', first)).rejects.toMatchObject({ code: 'conflict' });
  });
});

describe('the file browser', () => {
  const outside = scratch({ 'secret.txt': 'outside' });
  const { folder, call } = open({
    'src/main.js': 'console.log(1);\n',
    'logo.png': Buffer.from([0x89, 0x50, 0, 0, 1]),
    'big.txt': 'é'.repeat(600_000),
    '.env': 'KEY=made-up',
    'src/.ENV.local': 'KEY=made-up',
    '.git/config': '[core]',
  });
  symlinkSync(join(outside, 'secret.txt'), join(folder, 'out.txt'));
  symlinkSync(outside, join(folder, 'out'));
  symlinkSync('.env', join(folder, 'harmless.txt'));
  symlinkSync('.git', join(folder, 'data'));
  symlinkSync('src/main.js', join(folder, 'in.js'));
  execFileSync('mkfifo', [join(folder, 'pipe')]);

  it('lists folders first, without what is hidden or leads out', async () => {
    const listed = async (path: string) =>
      (await call('listFiles', { project, path })).items.map((item) => item.path);
    expect(await listed('')).toEqual(['src', 'big.txt', 'in.js', 'logo.png']);
    expect(await listed('src')).toEqual(['src/main.js']);
  });

  it('reads text, also through a link inside, and marks what is binary or cut', async () => {
    expect((await call('getFile', { project, path: 'in.js' })).text).toBe('console.log(1);\n');
    expect(await call('getFile', { project, path: 'logo.png' })).toMatchObject({ binary: true, text: '' });
    expect(await call('getFile', { project, path: 'big.txt' })).toMatchObject({
      cut: true,
      text: 'é'.repeat(524_288),
    });
  });

  it.each([
    '.env',
    'src/.ENV.local',
    '.git/config',
    'harmless.txt',
    'data/config',
    'out.txt',
    'out/secret.txt',
    'src/../.env',
    'pipe',
    'src',
    'a\0b',
  ])('refuses %j', (path) =>
    expect(call('getFile', { project, path })).rejects.toMatchObject({ code: 'not-found' }),
  );

  it('refuses a path that climbs out or is absolute', async () => {
    for (const path of ['..', outside, 'out']) {
      await expect(call('listFiles', { project, path })).rejects.toMatchObject({ code: 'not-found' });
    }
  });
});
