import { once } from 'node:events';
import { type IncomingMessage, request as send, type ServerResponse } from 'node:http';
import { type Duplex, pipeline } from 'node:stream';
import { pipeline as pipe } from 'node:stream/promises';
import { isRefusal, Refusal } from '@lemming/base/refusal.js';
import { ignore } from '../settle.js';
import { formatTarget, parseAuthority, type Target, targetOf } from './addresses.js';
import type { Context } from './context.js';
import { dial, hostPortsOf, trustIn } from './egress.js';
import { endToEnd, reasonOf, requestHeaders } from './http.js';

const MAX_REFUSALS_NOTED = 100;

/** The sandbox's HTTP proxy. */
export class EgressProxy {
  private readonly refused = new Set<string>();

  constructor(private readonly context: Context) {}

  async tunnel(request: IncomingMessage, client: Duplex, head: Buffer): Promise<void> {
    try {
      const { host, port } = parseAuthority(request.url ?? '') ?? {};
      if (!host || !port) throw new Refusal('invalid', 'CONNECT needs a host and a port.');
      const upstream = await this.open({ host, port });
      client.write('HTTP/1.1 200 Connection Established\r\n\r\n');
      upstream.write(head);
      splice(client, upstream);
    } catch (error) {
      const body = `${reasonOf(error)}\n`;
      const status = isRefusal(error) ? '403 Forbidden' : '502 Bad Gateway';
      client
        .resume()
        .end(
          `HTTP/1.1 ${status}\r\nconnection: close\r\ncontent-length: ${Buffer.byteLength(body)}\r\n\r\n${body}`,
        );
    }
  }

  async toHostPort(port: number, client: Duplex): Promise<void> {
    const target = hostPortsOf(this.context.rules).find((named) => named.port === port);
    const upstream = target && (await this.open(target).catch(ignore));
    if (upstream) splice(client, upstream);
    else client.destroy();
  }

  async forward(url: URL, request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (url.protocol !== 'http:')
      throw new Refusal('invalid', 'Only http: is forwarded. Use CONNECT for the rest.');
    const connection = await this.open(targetOf(url));
    if (response.destroyed) return void connection.destroy();
    response.once('close', () => connection.destroy());
    // Host comes from the URL that was judged, so that it cannot name another site at the same address.
    const upstream = send(url, {
      method: request.method,
      headers: { ...requestHeaders(request), host: url.host },
      createConnection: () => connection,
    });
    request.pipe(upstream.on('error', ignore));
    const [answer] = (await once(upstream, 'response')) as [IncomingMessage];
    response.writeHead(answer.statusCode ?? 502, endToEnd(answer.headers));
    await pipe(answer, response);
  }

  private async open(target: Target): Promise<Duplex> {
    try {
      return (await dial(target, trustIn(target, this.context.rules), this.context)).on('error', ignore);
    } catch (error) {
      if (!isRefusal(error)) throw error;
      const name = formatTarget(target);
      // Package managers retry, and one line a host says it all.
      if (!this.refused.has(name) && this.refused.size < MAX_REFUSALS_NOTED) {
        this.refused.add(name);
        this.context.notice({ kind: 'egress-refused', ...target, reason: error.message });
      }
      const remedy = `The operator can allow it with: lemming allow ${name}`;
      throw new Refusal('forbidden', `Lemming's gateway refused ${name}: ${error.message}. ${remedy}`);
    }
  }
}

function splice(client: Duplex, upstream: Duplex): void {
  if (client.destroyed) return void upstream.destroy();
  client.once('close', () => upstream.destroy());
  pipeline(client, upstream, client, ignore);
}
