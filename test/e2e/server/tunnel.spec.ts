import { once } from 'node:events';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { delimiter, join } from 'node:path';
import { renderUnicodeCompact } from 'uqr';
import { taskFiles } from '@lemming/engine/state/task-files.js';
import { locateProject } from '@lemming/roadmap/locate.js';
import { beforeRemoval, scratch } from '../../support/scratch.js';
import { type Server, startServer } from '../../support/server.js';
import { until } from '../../support/until.js';
import { view } from '../../support/viewer.js';
import { lemming, PROJECT } from './agent.js';
import { startProxy } from './proxy.js';
import { send } from './send.js';

const CLOUDFLARED = `
echo "2027-01-01T00:00:00Z INF Thank you for trying Cloudflare Tunnel. See https://www.cloudflare.com/website-terms/" >&2
echo "2027-01-01T00:00:00Z INF Requesting new quick Tunnel on trycloudflare.com..." >&2
echo "2027-01-01T00:00:01Z INF |  Your quick Tunnel has been created! Visit it at (it may take some time to be reachable):  |" >&2
echo "2027-01-01T00:00:01Z INF |  https://quick-$$.trycloudflare.com                                                       |" >&2
exec sleep 600`;

const OFFLINE = `
echo 'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": dial tcp: no such host' >&2
exit 1`;

const TAILSCALE = `
printf 'Available on the internet:\\n\\nhttps://desk.tail1234.ts.net/\\n|-- proxy %s\\n\\nPress Ctrl+C to exit.\\n' "$2"
exec sleep 600`;

/** A stand-in for a tunnel's program. It opens nothing, and notes how it was started. */
function standIn(name: string, script: string) {
  const folder = scratch({ starts: '' });
  const path = join(folder, name);
  writeFileSync(path, `#!/bin/sh\necho "$$ $* $ANTHROPIC_API_KEY" >> ${folder}/starts\n${script}\n`, {
    mode: 0o755,
  });
  const starts = () =>
    readFileSync(join(folder, 'starts'), 'utf8')
      .trim()
      .split('\n')
      .map((line) => ({ pid: parseInt(line), args: line.replace(/^\d+/, '').trim() }));
  return { folder, path, starts };
}

const publicLinks = ({ output }: Server) => output.stdout.match(/https:\S+#token=\S+/g) ?? [];
const statusAs = async ({ url, token }: Server, host: string) =>
  (await send(url, { path: '/api/projects', headers: { host, authorization: `Bearer ${token}` } })).status;

describe('--tunnel cloudflare', () => {
  const program = standIn('cloudflared', CLOUDFLARED);
  let server: Server;
  let origin: string;

  beforeAll(async () => {
    const env = { CLOUDFLARED_BIN: program.path, ANTHROPIC_API_KEY: 'made-up-key' };
    server = await startServer({ args: ['--tunnel', 'cloudflare'], env });
    origin = new URL(await until(() => publicLinks(server)[0])).origin;
  });

  it('prints the link, its QR code and the timeout, and hands the program no key', () => {
    const link = `${origin}/#token=${server.token}`;
    const config = join(server.home, 'server', 'cloudflared.yml');

    expect(readFileSync(config, 'utf8')).not.toContain('ingress');
    expect(program.starts()).toEqual([
      { pid: expect.any(Number), args: `tunnel --config ${config} --no-autoupdate --url ${server.url}` },
    ]);
    expect(server.output.stdout).toContain(`${link}\n${renderUnicodeCompact(link, { border: 2 })}`);
    expect(server.output.stdout).toContain('8h 00m');
  });

  it('carries login, edits and live output through a proxy that buffers and drops', async () => {
    const proxy = await startProxy(server.url, new URL(origin).host);
    const login = await send(proxy.url, {
      method: 'POST',
      path: '/api/session',
      headers: { origin, authorization: `Bearer ${server.token}` },
    });
    const [setCookie = ''] = login.headers['set-cookie'] ?? [];
    const page = { origin, cookie: setCookie.split(';')[0] ?? '' };
    const add = (headers: Record<string, string>) =>
      send(proxy.url, {
        method: 'POST',
        path: `${PROJECT}/tasks`,
        headers,
        body: '{"description":"By phone"}',
      });

    const task = (await add(page)).body.id;

    expect(setCookie).toContain('Secure');
    expect((await add({ origin })).status).toBe(401);
    expect((await add({ ...page, origin: 'https://other.trycloudflare.com' })).body.error.message).toMatch(
      /may not call/,
    );
    expect((await add({ ...page, origin: origin.replace('https', 'http') })).status).toBe(403);

    const { log } = taskFiles(locateProject({ cwd: server.folder, home: server.home }), task);
    let line = 0;
    const writer = setInterval(() => appendFileSync(log, `línea ${line++}\n`), 2);
    let [cursor, seen] = [0, ''];
    for (let drops = 0; drops < 5; drops++) {
      const viewer = await view(proxy, page);
      viewer.subscribe({ topic: 'log', id: 'l', project: '-', task, cursor });
      await until(() => viewer.of('log').length > 2);
      proxy.dropAll();
      await viewer.closed;
      cursor = viewer.of('log').at(-1)?.cursor ?? 0;
      seen += viewer.log();
    }
    clearInterval(writer);

    expect(seen).toContain('línea 9\n');
    expect(seen).toBe(readFileSync(log).toString('utf8', 0, cursor));
  });

  it('starts a dead tunnel again, follows its new name, and closes it on exit', async () => {
    process.kill(Number(program.starts()[0]?.pid), 'SIGKILL');
    const { host } = new URL(await until(() => publicLinks(server)[1]));

    expect([await statusAs(server, host), await statusAs(server, new URL(origin).host)]).toEqual([200, 403]);
    expect(await server.stop()).toBe(0);
    expect(() => process.kill(Number(program.starts()[1]?.pid), 0)).toThrow('ESRCH');
  });
});

it('says why a tunnel did not open, and takes no address from the error', async () => {
  const env = { CLOUDFLARED_BIN: standIn('cloudflared', OFFLINE).path };

  const result = await lemming(
    { folder: scratch(), home: scratch() },
    ['serve', '--port', '0', '--tunnel', 'cloudflare'],
    env,
  );

  expect(result).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/did not open: failed to request.*no such host/),
  });
  expect(result.stdout).not.toContain('trycloudflare');
});

it('leaves no tunnel behind when it is killed outright', async () => {
  const ended = join(scratch(), 'ended');
  const waits = `trap 'touch ${ended}; exit' TERM${CLOUDFLARED.replace('exec sleep 600', 'while sleep 0.1; do :; done')}`;
  const env = { CLOUDFLARED_BIN: standIn('cloudflared', waits).path };
  const server = await startServer({ args: ['--tunnel', 'cloudflare'], env });
  await until(() => publicLinks(server)[0]);
  expect(existsSync(ended)).toBe(false);

  await server.stop('SIGKILL');

  expect(await until(() => existsSync(ended))).toBe(true);
});

it('opens a Tailscale funnel, and stops with it at the timeout', async () => {
  const program = standIn('tailscale', TAILSCALE);
  const env = { PATH: program.folder + delimiter + process.env.PATH };
  const server = await startServer({ args: ['--tunnel', 'tailscale', '--timeout', '3s'], env });

  expect(await server.exited).toBe(0);
  expect(publicLinks(server)).toEqual([`https://desk.tail1234.ts.net/#token=${server.token}`]);
  expect(program.starts()).toEqual([{ pid: expect.any(Number), args: `funnel ${server.url}` }]);
  expect(() => process.kill(Number(program.starts()[0]?.pid), 0)).toThrow('ESRCH');
});

it('answers to a named tunnel, and learns the name of a quick one that runs beside it', async () => {
  let hostname = '';
  const metrics = createServer((_, response) => response.end(JSON.stringify({ hostname })));
  await once(metrics.listen(0, '127.0.0.1'), 'listening');
  beforeRemoval(() => metrics.close().closeAllConnections());
  const server = await startServer({
    env: {
      LEMMING_PUBLIC_URL: 'https://lemming.example.com',
      LEMMING_TUNNEL_METRICS: `http://127.0.0.1:${(metrics.address() as AddressInfo).port}`,
    },
  });

  hostname = 'late-start.trycloudflare.com';
  await until(async () => (await statusAs(server, hostname)) === 200 && publicLinks(server).length === 2);

  expect(publicLinks(server)[1]).toBe(`https://${hostname}/#token=${server.token}`);
  expect(await statusAs(server, 'lemming.example.com')).toBe(200);
  expect(await statusAs(server, 'other.trycloudflare.com')).toBe(403);
});
