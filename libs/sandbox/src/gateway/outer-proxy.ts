import { once } from 'node:events';
import { type IncomingMessage, request as sendHttp } from 'node:http';
import { request as sendHttps } from 'node:https';
import type { Duplex } from 'node:stream';
import { ignore } from '../settle.js';
import { formatTarget, type Target } from './addresses.js';
import { CONNECT_LIMIT_MS } from './network.js';

/** A connection through the proxy that this machine itself must use. Its login stays out of the sandbox. */
export async function tunnelThrough(proxy: URL, target: Target): Promise<Duplex> {
  const login = proxy.username && decodeURIComponent(`${proxy.username}:${proxy.password}`);
  const authority = formatTarget(target);
  const request = (proxy.protocol === 'https:' ? sendHttps : sendHttp)(`${proxy.protocol}//${proxy.host}`, {
    method: 'CONNECT',
    path: authority,
    agent: false,
    headers: {
      host: authority,
      ...(login && { 'proxy-authorization': `Basic ${Buffer.from(login).toString('base64')}` }),
    },
  });
  const connected = once(request.on('error', ignore).end(), 'connect', {
    signal: AbortSignal.timeout(CONNECT_LIMIT_MS),
  });
  const [answer, socket, head] = (await connected.catch((error: unknown) => {
    request.destroy();
    throw error;
  })) as [IncomingMessage, Duplex, Buffer];
  if (answer.statusCode !== 200) {
    socket.destroy();
    throw new Error(`The proxy ${proxy.host} answered ${answer.statusCode} for ${authority}.`);
  }
  socket.unshift(head);
  return socket;
}
