import { once } from 'node:events';
import { type IncomingMessage, type OutgoingHttpHeaders, request } from 'node:http';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { afterEach } from '@jest/globals';
import type { ApiRequest, GatewayRules, Notice } from '@lemming/queue/job.js';
import { Gateway, type GatewayOptions } from '@lemming/sandbox/gateway/gateway.js';

export const TOKEN = 'made-up-job-token';
export const SECRET = 'made-up-"secret"';
export const WITH_TOKEN = { authorization: `Bearer ${TOKEN}` };

const closers: (() => Promise<void>)[] = [];

afterEach(async () => {
  await Promise.all(closers.splice(0).map((close) => close()));
});

export interface Call {
  method?: string;
  headers?: OutgoingHttpHeaders;
  body?: string;
}

/** A gateway behind a loopback port, as a sandbox sees it. Paths are sent exactly as they are written. */
export async function startGateway(
  rules: Partial<GatewayRules>,
  options: Pick<GatewayOptions, 'network' | 'hostAlias'> = {},
) {
  const notices: Notice[] = [];
  const calls: ApiRequest[] = [];
  const gateway = new Gateway({
    job: {
      token: TOKEN,
      secrets: [SECRET],
      gateway: { network: 'default', allowHosts: [], runnerHosts: [], ...rules },
    },
    link: {
      notice: (notice) => notices.push(notice),
      api: async (call) => ({ status: 201, body: { number: calls.push(call) } }),
    },
    ...options,
  });
  const server = createServer({ allowHalfOpen: true }, (socket) => gateway.accept(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  gateway.port = port;
  closers.push(() => gateway.close().then(() => void server.close()));

  const send = (path: string, { body, ...call }: Call = {}) =>
    request({ host: '127.0.0.1', port, path, agent: false, ...call })
      .on('error', () => undefined)
      .end(body);
  const open = async (path: string, call?: Call) =>
    ((await once(send(path, call), 'response')) as [IncomingMessage])[0];
  return {
    gateway,
    port,
    notices,
    calls,
    send,
    open,
    ask: async (path: string, call?: Call) => {
      const response = await open(path, call);
      return { status: response.statusCode, headers: response.headers, body: await text(response) };
    },
    /** Asks for a tunnel and, if it is granted, for a page through it. */
    async tunnel(authority: string) {
      const [response, socket, head] = (await once(send(authority, { method: 'CONNECT' }), 'connect')) as [
        IncomingMessage,
        Socket,
        Buffer,
      ];
      if (response.statusCode === 200) socket.write('GET / HTTP/1.0\r\n\r\n');
      return { status: response.statusCode, body: head.toString() + (await text(socket)) };
    },
  };
}
