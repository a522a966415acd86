import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { type AddressInfo, connect, type Socket } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { beforeRemoval } from '../../support/scratch.js';

/** Behaves like a quick tunnel's edge: it names the public host, holds each response until it is whole, and can drop all. */
export async function startProxy(target: string, host: string) {
  const forwarded = { host, 'x-forwarded-proto': 'https', 'x-forwarded-for': '192.0.2.7' };
  const sockets = new Set<Socket>();
  const proxy = createServer((incoming, outgoing) => {
    const options = {
      method: incoming.method,
      path: incoming.url,
      headers: { ...incoming.headers, ...forwarded },
    };
    const upstream = request(target, options, (response) => {
      void buffer(response).then((body) =>
        outgoing.writeHead(response.statusCode ?? 502, response.headers).end(body),
      );
    });
    incoming.pipe(upstream.on('error', () => outgoing.destroy()));
  });
  proxy.on('connection', (socket) => sockets.add(socket));
  proxy.on('upgrade', (incoming, socket) => {
    const upstream = connect(Number(new URL(target).port), '127.0.0.1');
    const headers = Object.entries({ ...incoming.headers, ...forwarded }).map(
      ([name, value]) => `${name}: ${String(value)}\r\n`,
    );
    upstream.write(`GET ${incoming.url} HTTP/1.1\r\n${headers.join('')}\r\n`);
    socket.on('error', () => upstream.destroy()).on('close', () => upstream.destroy());
    socket.pipe(upstream.on('error', () => socket.destroy())).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const dropAll = () => sockets.forEach((socket) => socket.destroy());
  beforeRemoval(() => proxy.close());
  beforeRemoval(dropAll);
  return { url: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, dropAll };
}
