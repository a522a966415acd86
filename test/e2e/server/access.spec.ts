import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../support/scratch.js';
import { type Server, startServer } from '../../support/server.js';
import { until } from '../../support/until.js';
import { view } from '../../support/viewer.js';
import { addTask, lemming, PROJECT } from './agent.js';
import { send } from './send.js';

let server: Server;
let reader: string;
let operations: { method: string; path: string; access: string }[];

const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
const newToken = async (name: string, access = 'full'): Promise<string> =>
  (await server.api('POST', '/api/tokens', { name, access })).body.token;

async function logIn(token: string) {
  const { headers } = await server.api('POST', '/api/session', undefined, bearer(token));
  const [setCookie = ''] = headers.getSetCookie();
  return { setCookie, cookie: setCookie.split(';')[0] ?? '' };
}

beforeAll(async () => {
  // No engine answers, so nothing that a test calls can run a program.
  const env = {
    LEMMING_SANDBOX: 'docker',
    DOCKER_HOST: `unix://${scratch()}/none.sock`,
    LEMMING_LOG_LEVEL: 'debug',
  };
  server = await startServer({ env });
  reader = await newToken('reader', 'read');
  const { paths } = (await server.api('GET', '/api/openapi.json')).body;
  operations = Object.entries<Record<string, { 'x-access': string }>>(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      method: method.toUpperCase(),
      path: path
        .replace('{project}', '-')
        .replace('{index}', '0')
        .replace(/\{\w+\}/g, 'absent'),
      access: operation['x-access'],
    })),
  );
});

describe('every route of the OpenAPI document', () => {
  const statuses = async (headers: Record<string, string>) => {
    const all = [];
    for (const { method, path, access } of operations) {
      all.push({
        route: `${method} ${path}`,
        access,
        status: (await send(server.url, { method, path, headers })).status,
      });
    }
    return all;
  };
  const routes = (all: { route: string }[]) => all.map(({ route }) => route);

  it.each([
    ['no token', {}],
    ['a wrong token', bearer('lem_wrong')],
    ['a made-up cookie', { cookie: 'lemming=made-up' }],
  ])('is refused with %s, but for health', async (_, headers) => {
    const all = await statuses(headers);

    expect(all.length).toBeGreaterThan(60);
    expect(routes(all.filter(({ status }) => status !== 401))).toEqual(['GET /api/health']);
  });

  it('lets a read-only token read, and change nothing but its own session', async () => {
    const all = await statuses(bearer(reader));
    const passed = all.filter(({ status }) => status !== 403);

    expect(routes(passed)).toEqual(routes(all.filter(({ access }) => access !== 'full')));
    expect(routes(passed).filter((route) => !route.startsWith('GET'))).toEqual([
      'POST /api/session',
      'DELETE /api/session',
    ]);
    expect(passed.filter(({ status }) => status === 401 || status >= 500)).toEqual([]);
  });

  it('lets a full token in, and meets no fault', async () => {
    const leftOut = ['/api/demo'];
    operations = operations.filter(({ path }) => !leftOut.includes(path));
    const all = await statuses(bearer(await newToken('walker')));

    expect(all.filter(({ status }) => [401, 403].includes(status) || status >= 500)).toEqual([]);
  });
});

it.each(['/api/docs', '/API/projects', '/api/health/../projects', '/api//projects', '/api/nothing'])(
  'asks for a token at %s',
  async (path) => {
    expect((await send(server.url, { path })).status).toBe(401);
  },
);

it('starts with no engine, and gives the remedy', async () => {
  expect((await server.api('GET', '/api/server')).body.problem).toMatch(/--sandbox none/);
  await until(() => server.output.stderr.includes('--sandbox none'));
});

describe('a browser session', () => {
  it('has an HttpOnly SameSite cookie that is not the token, and ends at logout with its sockets', async () => {
    const { setCookie, cookie } = await logIn(server.token);
    const health = async () => (await send(server.url, { path: '/api/health', headers: { cookie } })).body;
    const viewer = await view({ url: server.url }, { cookie, origin: server.url });

    expect(setCookie).toMatch(/HttpOnly; SameSite=Strict/);
    expect(setCookie).not.toContain(server.token);
    expect(await health()).toEqual({ status: 'ok', caller: { name: 'owner', access: 'full' } });

    await send(server.url, { method: 'DELETE', path: '/api/session', headers: { cookie } });

    expect(await health()).toEqual({ status: 'ok' });
    expect(await viewer.closed).toBe(4401);
  });

  it.each(['https://other.example', 'http://127.0.0.1:1', 'null'])(
    'cannot be used by a page of %s',
    async (origin) => {
      const { cookie } = await logIn(server.token);
      const post = (from: string) =>
        send(server.url, {
          method: 'POST',
          path: `${PROJECT}/tasks`,
          headers: { cookie, origin: from },
          body: '{"description":"x"}',
        });

      expect(await post(origin)).toMatchObject({
        status: 403,
        body: { error: { message: expect.stringContaining(origin) } },
      });
      await expect(view({ url: server.url }, { cookie, origin })).rejects.toThrow(/^403 .*may not call/);
      expect((await post(server.url)).status).toBe(201);
    },
  );
});

it('answers to localhost, and to no name that it was not given', async () => {
  const get = (host: string, path: string) =>
    send(server.url, { path, headers: { host, ...bearer(server.token) } });

  expect((await get('localhost:1234', '/api/projects')).status).toBe(200);
  expect((await get('rebound.example', '/api/projects')).body.error.message).toMatch(
    /rebound.example.*--public-url/,
  );
  expect((await get('rebound.example', '/')).status).toBe(403);
  await expect(view(server, { host: 'rebound.example' })).rejects.toThrow(/^403/);
  await expect(view({ url: server.url })).rejects.toThrow(/^401/);
});

it('ends the sessions and sockets of a revoked token, and of no other', async () => {
  const token = await newToken('phone');
  const { cookie } = await logIn(token);
  const { url } = server;
  const [byToken, byCookie, other] = await Promise.all([
    view({ url, token }),
    view({ url }, { cookie }),
    view({ url, token: reader }),
  ]);

  expect((await server.api('DELETE', '/api/tokens/phone')).status).toBe(200);

  expect([await byToken.closed, await byCookie.closed]).toEqual([4401, 4401]);
  expect((await send(url, { path: '/api/projects', headers: { cookie } })).status).toBe(401);
  expect((await send(url, { path: '/api/projects', headers: bearer(token) })).status).toBe(401);
  expect(other.socket.readyState).toBe(other.socket.OPEN);
});

it('limits wrong tokens by address, and leaves other addresses and open sessions alone', async () => {
  const { cookie } = await logIn(server.token);
  const from = (address: string, headers: object) =>
    send(server.url, {
      path: '/api/projects',
      headers: { 'x-forwarded-for': `forged, ${address}`, ...headers },
    });
  for (let guess = 0; guess < 10; guess++)
    expect((await from('192.0.2.1', bearer(`guess${guess}`))).status).toBe(401);

  const limited = await from('192.0.2.1', bearer(server.token));

  expect(limited).toMatchObject({ status: 429, headers: { 'retry-after': '60' } });
  expect((await from('192.0.2.1', { cookie })).status).toBe(200);
  expect((await from('192.0.2.2', bearer(server.token))).status).toBe(200);
});

it('serves a CLI on another machine, with the rights of its token', async () => {
  const elsewhere = { folder: scratch(), home: scratch() };
  const remote = (token: string, ...args: string[]) =>
    lemming(elsewhere, args, { LEMMING_URL: server.url, LEMMING_TOKEN: token });

  const id = (await remote(server.token, 'add', 'From afar')).stdout.trim();

  expect((await server.api('GET', `${PROJECT}/tasks/${id}`)).body.description).toBe('From afar');
  expect((await remote(reader, 'status', '--json')).stdout).toContain(id);
  expect(await remote(reader, 'add', 'No')).toMatchObject({ code: 1, stderr: expect.stringMatching(/read/) });
  expect(readdirSync(elsewhere.folder)).toEqual([]);
});

it('keeps named tokens and sessions only as hashes, and no secret in its log', async () => {
  const made = await server.api('POST', '/api/tokens', { name: 'kept' }, { 'idempotency-key': 'k' });
  const { cookie } = await logIn(made.body.token);
  await addTask(server, 'A task');
  await server.api('GET', `/api/projects?token=${server.token}`);
  const secrets = [made.body.token, reader, cookie.split('=')[1]];
  const stored = readdirSync(server.home, { recursive: true, encoding: 'utf8' })
    .map((name) => join(server.home, name))
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, 'latin1'))
    .join();

  expect(secrets.filter((secret) => stored.includes(secret))).toEqual([]);
  expect([...secrets, server.token].filter((secret) => server.output.stderr.includes(secret))).toEqual([]);
  expect(statSync(join(server.home, 'server', 'token')).mode & 0o777).toBe(0o600);
  expect(
    server.output.stderr
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toContainEqual(
    expect.objectContaining({
      msg: 'request',
      method: 'POST',
      path: '/api/session',
      status: 200,
      caller: 'kept',
    }),
  );
});
