import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, existsSync, openSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { installed } from '@lemming/base/install.js';
import { describeWith } from '../../support/needs.js';
import { scratch } from '../../support/scratch.js';
import { cleanEnv, LEMMING } from '../../support/server-process.js';
import { type Server, startServer } from '../../support/server.js';
import { lemming, PROJECT, scriptedProject } from './agent.js';
import { send } from './send.js';

let server: Server;

beforeAll(async () => {
  server = await startServer({ folder: scriptedProject().folder });
});

const post = (description: string, key: string) =>
  server.api('POST', `${PROJECT}/tasks`, { description }, { 'idempotency-key': key });
const count = async (q: string) => (await server.api('GET', `${PROJECT}/tasks?q=${q}`)).body.total;

describeWith(['curl'], 'the examples of docs/rest.md', () => {
  it('run in order, and end as the page says', async () => {
    const page = readFileSync(installed('docs', 'rest.md'), 'utf8');
    const script = [...page.matchAll(/^```sh\n(.*?)^```/gms)].map(([, block]) => block).join('\n');
    const env = { PATH: process.env.PATH, LEMMING_URL: server.url, LEMMING_TOKEN: server.token };

    const { stdout } = await promisify(execFile)('bash', ['-euo', 'pipefail', '-c', script], { env });

    expect(stdout.match(/^completed$/gm)).toHaveLength(2);
    expect(stdout).toMatch(/^Say "hello": completed$/m);
    expect(stdout).toContain('"check": "npm test"');
    expect(stdout).toContain('working on');
    expect(stdout).toMatch(/^lemming_tasks\{.*status="completed"\} 1$/m);
  });
});

it.each([
  ['an unknown route', 'GET', '/api/nothing', undefined, 404, 'not-found'],
  ['an unknown project', 'GET', '/api/projects/nothing/tasks', undefined, 404, 'not-found'],
  [
    'a path in place of a project',
    'GET',
    '/api/projects/..%2F..%2Fserver/files',
    undefined,
    404,
    'not-found',
  ],
  ['broken percent-encoding', 'GET', '/api/projects/%E0%A4/tasks', undefined, 400, 'invalid'],
  ['an overlong address', 'GET', `${PROJECT}/tasks?q=${'x'.repeat(20_000)}`, undefined, 400, 'invalid'],
  ['broken JSON', 'POST', `${PROJECT}/tasks`, '{"description":', 400, 'invalid'],
  [
    'a body in Latin-1',
    'POST',
    `${PROJECT}/tasks`,
    Buffer.from('{"description":"é"}', 'latin1'),
    400,
    'invalid',
  ],
  ['a method that the path lacks', 'PUT', `${PROJECT}/tasks`, '{}', 405, 'invalid'],
  ['an unknown field', 'POST', `${PROJECT}/tasks`, '{"description":"x","colour":1}', 400, 'invalid'],
  [
    'an oversized body',
    'POST',
    `${PROJECT}/tasks`,
    JSON.stringify({ description: 'x'.repeat(2 ** 21) }),
    413,
    'too-large',
  ],
])('refuses %s in the one error shape', async (_, method, path, body, status, code) => {
  const response = await send(server.url, {
    method,
    path,
    body,
    headers: { authorization: `Bearer ${server.token}` },
  });

  expect([response.status, response.body]).toEqual([
    status,
    { error: { code, message: expect.any(String) } },
  ]);
});

it.each([
  ['utf-8', 'utf8'],
  ['utf-16le', 'utf16le'],
] as const)('reads a body in %s with a byte order mark', async (charset, encoding) => {
  const { body } = await send(server.url, {
    method: 'POST',
    path: `${PROJECT}/tasks`,
    headers: { authorization: `Bearer ${server.token}`, 'content-type': `text/plain; charset=${charset}` },
    body: Buffer.from('\uFEFF{"description":"é 🐹"}\r\n', encoding),
  });

  expect(body.description).toBe('é 🐹');
});

it('names the methods that a path takes, and answers HEAD as GET', async () => {
  const allowed = async (path: string) => (await server.api('PUT', path)).headers.get('allow');
  const headers = { authorization: `Bearer ${server.token}` };

  expect(await allowed(`${PROJECT}/tasks/any`)).toBe('GET, PATCH, DELETE');
  expect(await allowed('/api/session')).toBe('POST, DELETE');
  expect((await fetch(`${server.url}${PROJECT}/tasks`, { method: 'HEAD', headers })).status).toBe(200);
});

it('gives each shared shape one name in the OpenAPI document', async () => {
  const { body: document } = await server.api('GET', '/api/openapi.json');
  const { schema } =
    document.paths['/api/projects/{project}/tasks'].get.responses[200].content['application/json'];
  const used = new Set(JSON.stringify(document).match(/(?<=#\/components\/schemas\/)\w+/g));

  expect(schema.properties.items.items).toEqual({ $ref: '#/components/schemas/ListedTask' });
  expect(document.components.schemas.ListedTask.required).toContain('description');
  expect([...used].sort()).toEqual(Object.keys(document.components.schemas));
});

describe('an idempotency key', () => {
  it('makes one task of concurrent repeats, and one more for another key', async () => {
    const answers = await Promise.all(Array.from({ length: 10 }, () => post('concurrent', 'one')));

    expect(new Set(answers.map(({ status, body }) => `${status} ${body.id}`)).size).toBe(1);
    expect(answers.filter(({ headers }) => !headers.has('idempotent-replayed'))).toHaveLength(1);
    expect(await count('concurrent')).toBe(1);
    await post('concurrent', 'another');
    expect(await count('concurrent')).toBe(2);
  });

  it('is refused for a different request, and stays free after a refusal', async () => {
    expect((await post('', 'reused')).status).toBe(400);
    expect((await post('first', 'reused')).status).toBe(201);
    expect((await post('second', 'reused')).status).toBe(409);
  });

  it('holds over a crash, as the login link does', async () => {
    const { body } = await post('lasting', 'lasting');
    const { token, folder, home } = server;
    await server.stop('SIGKILL');
    server = await startServer({ folder, home });

    expect(server.token).toBe(token);
    expect((await post('lasting', 'lasting')).body).toEqual(body);
    expect(await count('lasting')).toBe(1);
  });
});

it('has a reference page that takes its files from this server alone', async () => {
  const page = await server.api('GET', '/api/docs');
  const files = [...page.body.matchAll(/(?:src|href)="(?!data:)(.*?)"/g)].map(([, path]) => path);

  expect(page.headers.get('content-security-policy')).toMatch(
    /^default-src 'none'.*script-src 'self' 'sha256-[^ ]+';/,
  );
  expect(files).toHaveLength(2);
  for (const path of files) expect((await server.api('GET', path)).status).toBe(200);
});

it('names the remedy for a port that is taken', async () => {
  const { code, stderr } = await lemming(server, ['serve', '--port', new URL(server.url).port]);

  expect(code).toBe(1);
  expect(stderr).toMatch(/^[^\n]*in use.*--port.*\n$/m);
  expect(stderr).not.toMatch(/\bat .*:\d+/);
});

(existsSync('/dev/full') ? it : it.skip)(
  'serves and stops cleanly when its output cannot be written',
  async () => {
    const full = openSync('/dev/full', 'w');
    const child = spawn(process.execPath, [LEMMING, 'serve', '--port', '0', '--timeout', '100ms'], {
      cwd: scratch(),
      env: cleanEnv(scratch()),
      stdio: ['ignore', full, full],
    });
    closeSync(full);

    expect(await once(child, 'exit')).toEqual([0, null]);
  },
);
