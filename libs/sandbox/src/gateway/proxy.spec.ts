import type { Duplex } from 'node:stream';
import { text } from 'node:stream/consumers';
import type { GatewayRules } from '@lemming/queue/job.js';
import fc from 'fast-check';
import { startGateway } from '../../../../test/support/gateway-rig.js';
import { serveOnLoopback } from '../../../../test/support/loopback.js';
import { mockNetwork, PUBLIC_ADDRESS } from '../../../../test/support/mock-network.js';
import { kindOf } from './addresses.js';

const site = await serveOnLoopback((request, response) => {
  void text(request).then((body) =>
    response.end(JSON.stringify({ url: request.url, headers: request.headers, body })),
  );
});

async function proxyWith(
  rules: Partial<GatewayRules>,
  names?: Parameters<typeof mockNetwork>[1],
  hostAlias?: string,
) {
  const mock = mockNetwork(site.port, names);
  return { ...mock, ...(await startGateway(rules, { network: mock.network, hostAlias })) };
}

describe('which hosts pass', () => {
  it.each<[Partial<GatewayRules>, string, number]>([
    [{}, 'registry.npmjs.org:443', 200],
    [{}, 'REGISTRY.npmjs.org.:443', 200],
    [{}, 'registry.npmjs.org:22', 403],
    [{}, 'registry.npmjs.org.example.com:443', 403],
    [{}, 'example.com:443', 403],
    [{}, 'github.com@example.com:443', 403],
    [{}, `${PUBLIC_ADDRESS}:443`, 403],
    [{ allowHosts: ['*.example.com'] }, 'a.b.example.com:443', 200],
    [{ allowHosts: ['*.example.com'] }, 'badexample.com:443', 403],
    [{ allowHosts: ['example.com:8443'] }, 'example.com:8443', 200],
    [{ allowHosts: ['example.com:8443'] }, 'example.com:443', 403],
    [{ network: 'none' }, 'registry.npmjs.org:443', 403],
    [{ network: 'none', runnerHosts: ['*.example.com'] }, 'api.example.com:443', 200],
    [{ network: 'open' }, 'example.com:22', 200],
  ])('with %j, %s is answered with %d', async (rules, authority, status) => {
    const proxy = await proxyWith(rules);
    const answer = await proxy.tunnel(authority);

    expect(answer.status).toBe(status);
    expect(answer.body.includes('"url":"/"')).toBe(status === 200);
    // A refused name is not even looked up.
    expect(proxy.resolved.length).toBe(status === 200 ? 1 : 0);
  });

  it('names the remedy, and notes each refused host once', async () => {
    const proxy = await proxyWith({});
    await proxy.tunnel('example.com:443');

    expect((await proxy.tunnel('example.com:443')).body).toContain('lemming allow example.com:443');
    expect(proxy.notices).toEqual([
      { kind: 'egress-refused', host: 'example.com', port: 443, reason: 'it is not an allowed host' },
    ]);
  });
});

describe('which addresses pass', () => {
  const notPublic =
    '127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.1.1 169.254.169.254 100.100.100.200 192.0.0.192 224.0.0.1 :: ::1 fe80::1 fd00:ec2::254 ::ffff:10.0.0.1 ::7f00:1 64:ff9b::a00:1 2002:a00:1::';

  it.each(notPublic.split(' '))('an allowed name that resolves to %s is never dialled', async (address) => {
    const proxy = await proxyWith({ network: 'open' }, { 'github.com': [address], 'example.com': [address] });

    expect((await proxy.tunnel('github.com:443')).status).toBe(403);
    expect((await proxy.ask('http://example.com/')).status).toBe(403);
    expect(proxy.dialled).toEqual([]);
  });

  it.each(['2130706433:80', '0x7f.1:80', '[::ffff:7f00:1]:80'])(
    '%s is known for loopback',
    async (authority) => {
      const proxy = await proxyWith({ network: 'open' });

      expect((await proxy.tunnel(authority)).status).toBe(403);
      expect(proxy.dialled).toEqual([]);
    },
  );

  it('dials only the public addresses of the one answer that it judged', async () => {
    const answers = [['10.0.0.1', PUBLIC_ADDRESS, '2606:2800:220:1::1'], ['127.0.0.1']];
    const proxy = await proxyWith({}, { 'github.com': () => answers.shift() ?? [] });

    expect((await proxy.tunnel('github.com:443')).status).toBe(200);
    expect((await proxy.tunnel('github.com:443')).status).toBe(403);
    expect(proxy.dialled).toEqual([`${PUBLIC_ADDRESS},2606:2800:220:1::1 443`]);
  });

  it('reaches a private address only by the exact host and port that the operator named', async () => {
    const names = Object.fromEntries(
      ['a.test', 'b.test', 'c.wild.test', 'd.test'].map((name) => [name, ['10.0.0.1']]),
    );
    const proxy = await proxyWith(
      { allowHosts: ['a.test:443', 'b.test', '*.wild.test:443'], runnerHosts: ['d.test:443'] },
      names,
    );
    const statuses = [];
    for (const name of Object.keys(names)) statuses.push((await proxy.tunnel(`${name}:443`)).status);

    expect(statuses).toEqual([200, 403, 403, 403]);
  });

  it("takes a VPN's stand-in address for a listed name, and for no other", async () => {
    const proxy = await proxyWith(
      { network: 'open' },
      { 'pypi.org': ['198.18.0.7'], 'example.com': ['198.18.0.8'] },
    );

    expect((await proxy.tunnel('pypi.org:443')).status).toBe(200);
    expect((await proxy.tunnel('example.com:443')).status).toBe(403);
  });

  it("sends a named loopback port to the host's alias", async () => {
    const proxy = await proxyWith(
      { allowHosts: ['localhost:5432'] },
      { 'host.test': ['172.17.0.1'] },
      'host.test',
    );
    await proxy.tunnel('localhost:5432');

    expect(proxy.dialled).toEqual(['172.17.0.1 5432']);
  });

  it('judges an IPv4 address the same when it is written as IPv6', () => {
    const property = fc.property(fc.ipV4(), (address) => kindOf(`::ffff:${address}`) === kindOf(address));
    expect(fc.check(property, { seed: 1, numRuns: 500 }).failed).toBe(false);
  });
});

describe('plain HTTP', () => {
  it('is forwarded with its body, under the host that was judged', async () => {
    const proxy = await proxyWith({});
    const headers = {
      host: 'example.com',
      'proxy-authorization': 'x',
      'transfer-encoding': 'chunked',
      accept: 'a/b',
    };
    const answer = await proxy.ask('http://pypi.org/simple/?q=1', {
      method: 'DELETE',
      headers,
      body: 'text',
    });

    expect(JSON.parse(answer.body)).toEqual({
      url: '/simple/?q=1',
      body: 'text',
      headers: { host: 'pypi.org', accept: 'a/b', 'transfer-encoding': 'chunked', connection: 'close' },
    });
  });

  it('says why a host could not be reached', async () => {
    const unknown = (): never => {
      throw new Error('getaddrinfo ENOTFOUND pypi.org');
    };
    const proxy = await proxyWith({}, { 'pypi.org': unknown });

    expect(await proxy.ask('http://pypi.org/')).toMatchObject({
      status: 502,
      body: expect.stringContaining('ENOTFOUND') as string,
    });
    expect((await proxy.tunnel('pypi.org:443')).status).toBe(502);
  });

  it('really dials a named port on this machine, and no other', async () => {
    const other = await serveOnLoopback((_request, response) => response.end());
    const proxy = await startGateway({ allowHosts: [`127.0.0.1:${site.port}`] });

    expect((await proxy.ask(site.url)).status).toBe(200);
    expect((await proxy.ask(other.url)).status).toBe(403);
  });
});

it("goes through the machine's own proxy: by name for listed hosts, by judged address for the rest", async () => {
  const asked: string[] = [];
  const outer = await serveOnLoopback();
  outer.server.on('connect', (request, socket: Duplex) => {
    asked.push(`${request.url} ${request.headers['proxy-authorization']}`);
    socket.resume().end('HTTP/1.1 200 OK\r\n\r\nthrough');
  });
  const { network } = mockNetwork(site.port, { 'inner.test': ['10.0.0.1'] });
  const proxyFor = () => new URL(`http://me:p%40ss@127.0.0.1:${outer.port}`);
  const proxy = await startGateway({ network: 'open' }, { network: { ...network, proxyFor } });

  expect((await proxy.tunnel('pypi.org:443')).body).toBe('through');
  expect((await proxy.tunnel('example.com:443')).body).toBe('through');
  expect((await proxy.tunnel('inner.test:443')).status).toBe(403);
  expect(asked).toEqual([
    `pypi.org:443 Basic ${btoa('me:p@ss')}`,
    `${PUBLIC_ADDRESS}:443 Basic ${btoa('me:p@ss')}`,
  ]);
});
