import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { markerFile } from '@lemming/commands/marker.js';
import { freePort } from '../../support/redis.js';
import { git, scratch, scratchRepo } from '../../support/scratch.js';
import { type Server, startServer } from '../../support/server.js';
import { until } from '../../support/until.js';
import { lemming } from './agent.js';

const PAGE = '<svg xmlns="http://www.w3.org/2000/svg"><script>run()</script></svg>';

const projects = scratch({ 'notes.txt': '', '.hidden/a': '', 'trap/a': '' });
const repo = scratchRepo({ 'tasks.yml': 'tasks: []\n', 'page.svg': PAGE, '.env': 'KEY=made-up\n' });
const outside = scratch();
const host = { folder: repo, home: scratch() };
let url: string;
/** It is told that it runs in a container, and shares no home with the host's CLI. */
let server: Server;

const names = async (of: Server): Promise<string[]> =>
  (await of.api('GET', '/api/projects')).body.items.map(({ name }: { name: string }) => name);

beforeAll(async () => {
  symlinkSync(repo, join(projects, 'repo'));
  symlinkSync('circle', join(projects, 'circle'));
  symlinkSync(outside, join(projects, 'trap', '.lemming'));
  const port = String(await freePort());
  url = `http://127.0.0.1:${port}`;
  server = await startServer({ projects, args: ['--port', port], env: { LEMMING_SERVER_URL: url } });
});

it('serves each visible subfolder, however it was made', async () => {
  mkdirSync(join(projects, 'by hand'));

  expect((await server.api('POST', '/api/projects', { name: 'made' })).status).toBe(201);
  expect(await names(server)).toEqual(['by hand', 'made', 'repo', 'trap']);
});

it('clones no path of its own machine', async () => {
  for (const address of [repo, `file://${repo}`, '--upload-pack=false', 'ext::false']) {
    expect((await server.api('POST', '/api/projects', { name: 'clone', git_url: address })).status).toBe(400);
  }
});

it('gives a file only as JSON that cannot run, and none that is hidden or outside', async () => {
  const read = (path: string) =>
    server.api('GET', `/api/projects/repo/files/content?path=${encodeURIComponent(path)}`, undefined, {
      accept: 'text/html, image/svg+xml',
    });

  const { headers, body } = await read('page.svg');

  expect(body.text).toBe(PAGE);
  expect(Object.fromEntries(headers)).toMatchObject({
    'content-type': 'application/json; charset=utf-8',
    'content-security-policy': expect.stringMatching(/^default-src 'none'/),
    'x-content-type-options': 'nosniff',
  });
  for (const path of ['.env', '.git/config', '../notes.txt', join(projects, 'notes.txt')]) {
    expect((await read(path)).status).toBe(404);
  }
});

describe('a server in a container', () => {
  it('marks each project, out of the sight of git, and follows no link to do so', async () => {
    await until(() => ['by hand', 'made'].every((name) => existsSync(markerFile(join(projects, name)))));

    expect(JSON.parse(readFileSync(markerFile(repo), 'utf8'))).toEqual({ version: 1, project: 'repo', url });
    expect(git(repo, 'status', '--porcelain')).toBe('');
    expect(readdirSync(outside)).toEqual([]);
  });

  it('marks a project again after `git clean`', async () => {
    expect(git(repo, 'clean', '-fdx')).toContain('.lemming');

    expect(await until(() => existsSync(markerFile(repo)))).toBe(true);
  });

  it("gets the commands of a host's CLI that has a token, while one without is refused", async () => {
    const made = { ...host, folder: join(projects, 'made') };

    const { stdout } = await lemming(made, ['add', 'From the host'], { LEMMING_TOKEN: server.token });

    expect((await server.api('GET', `/api/projects/made/tasks/${stdout.trim()}`)).status).toBe(200);
    for (const args of [['add', 'No'], ['run']]) {
      expect(await lemming(host, args)).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('LEMMING_URL'),
      });
    }
    expect(readFileSync(join(repo, 'tasks.yml'), 'utf8')).toBe('tasks: []\n');
  });

  it('keeps a server on the host away from its projects', async () => {
    const second = await startServer({ projects });
    const alone = await lemming(host, ['serve', '--port', '0']);

    expect(await names(second)).toEqual(['trap']);
    expect((await second.api('POST', '/api/projects/repo/loop/start', {})).status).toBe(409);
    expect(second.output.stderr).toContain(markerFile(join(projects, 'repo')));
    expect(alone).toMatchObject({ code: 1, stderr: expect.stringContaining('A server in a container owns') });
  });

  it('takes its marks along when it stops, but where the roadmap is in its own home', async () => {
    expect(await server.stop()).toBe(0);

    expect(existsSync(join(repo, '.lemming'))).toBe(false);
    expect(readdirSync(join(projects, 'by hand'))).toEqual([]);
    expect((await lemming(host, ['add', 'Mine again'])).code).toBe(0);
    expect((await lemming({ ...host, folder: join(projects, 'made') }, ['add', 'Unseen'])).code).toBe(1);
  });
});
