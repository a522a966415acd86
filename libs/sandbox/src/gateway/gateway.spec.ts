import { gzipSync } from 'node:zlib';
import type { GatewayRules } from '@lemming/queue/job.js';
import { SECRET, startGateway, WITH_TOKEN } from '../../../../test/support/gateway-rig.js';
import { serveOnLoopback } from '../../../../test/support/loopback.js';
import { mockNetwork } from '../../../../test/support/mock-network.js';

describe('the API route', () => {
  const post = (body: string, headers: object = WITH_TOKEN) => ({
    method: 'POST',
    headers: { ...headers },
    body,
  });

  it('hands a call to the link without its secrets', async () => {
    const { ask, calls } = await startGateway({});
    const answer = await ask(
      `/api/notes?q=${encodeURIComponent(SECRET)}`,
      post(JSON.stringify({ list: [`is ${SECRET}`], [SECRET]: 1 })),
    );

    expect(answer).toMatchObject({ status: 201, body: '{"number":1}' });
    expect(calls).toEqual([
      { method: 'POST', path: '/api/notes?q=[redacted]', body: { list: ['is [redacted]'], '[redacted]': 1 } },
    ]);
  });

  it('refuses a wrong token, a body that is too large and one that is not JSON', async () => {
    const { ask, calls } = await startGateway({});

    expect((await ask('/api/notes', post('{}', { authorization: 'Bearer wrong' }))).status).toBe(401);
    expect((await ask('/api/notes', post(JSON.stringify('x'.repeat(1024 * 1024))))).status).toBe(413);
    expect((await ask('/api/notes', post('{'))).status).toBe(400);
    expect((await ask('/api/../worker', post('{}'))).status).toBe(404);
    expect(calls).toEqual([]);
    expect((await ask('/api/notes', post(JSON.stringify('x'.repeat(1_000_000))))).status).toBe(201);
  });

  it('serves a client that sends it through the proxy', async () => {
    const { ask, port } = await startGateway({ network: 'none' });

    expect((await ask(`http://127.0.0.1:${port}/api/notes`, post('{}'))).status).toBe(201);
  });
});

const site = await serveOnLoopback((request, response) => {
  const url = new URL(request.url ?? '', 'http://site');
  if (url.pathname === '/go')
    response.writeHead(302, { location: url.searchParams.get('to') ?? '/go' }).end();
  else if (url.pathname === '/huge')
    response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(Buffer.alloc(9e6, 'x')));
  else
    response
      .writeHead(203, { 'content-type': 'text/html' })
      .end(`${request.headers.host} ${request.headers.authorization}`);
});

describe('the web route', () => {
  async function webWith(rules: Partial<GatewayRules> = { web: {} }) {
    const mock = mockNetwork(site.port, { 'inner.test': ['10.0.0.1'] });
    const gateway = await startGateway(rules, { network: mock.network });
    const get = (url: string, call = {}) =>
      gateway.ask(`/web?url=${encodeURIComponent(url)}`, { headers: WITH_TOKEN, ...call });
    return { ...mock, ...gateway, get };
  }

  it('follows redirects to any public page, logs each step and sends no token', async () => {
    const web = await webWith();

    expect(await web.get('http://a.test/go?to=http://b.test/')).toMatchObject({
      status: 203,
      body: 'b.test undefined',
      headers: { 'content-type': 'text/html', 'x-lemming-url': 'http://b.test/' },
    });
    expect(web.notices).toEqual([
      { kind: 'web', url: 'http://a.test/go?to=http://b.test/', status: 302 },
      { kind: 'web', url: 'http://b.test/', status: 203 },
    ]);
  });

  it('reaches a private address only as the search server, and not by a redirect', async () => {
    const web = await webWith({
      web: { searchUrl: 'http://inner.test:8080/' },
      allowHosts: ['inner.test:80'],
    });

    expect((await web.get('http://inner.test/')).status).toBe(403);
    expect((await web.get('http://a.test/go?to=http://inner.test:8080/')).status).toBe(403);
    expect(web.dialled.join()).not.toContain('10.0.0.1');
    expect((await web.get('http://inner.test:8080/search?q=x')).status).toBe(203);
  });

  it('is read-only, and takes only web addresses without secrets', async () => {
    const web = await webWith();

    expect((await web.get('http://a.test/', { method: 'POST' })).status).toBe(403);
    expect((await web.get('http://a.test/', { headers: {} })).status).toBe(401);
    expect((await web.get('file:///etc/passwd')).status).toBe(400);
    expect((await web.get(`http://a.test/?${encodeURIComponent(SECRET)}`)).status).toBe(403);
    expect(web.dialled).toEqual([]);
  });

  it('limits redirects and the unpacked size', async () => {
    const web = await webWith();
    const huge = await web.get('http://a.test/huge');

    expect([huge.body.length, huge.headers['x-lemming-cut']]).toEqual([5 * 1024 * 1024, 'true']);
    expect((await web.get('http://a.test/go')).body).toContain('redirects more than 5 times');
  });

  it.each<Partial<GatewayRules>>([{}, { web: {}, network: 'none' }])('is closed with %j', async (rules) => {
    expect((await (await webWith(rules)).get('http://a.test/')).status).toBe(403);
  });
});
