import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { Duplex } from 'node:stream';
import { redact } from '@lemming/base/redact.js';
import { isRefusal, Refusal, type RefusalCode } from '@lemming/base/refusal.js';
import type { Job, JobLink } from '@lemming/queue/job.js';
import { ignore, within } from '../settle.js';
import { serveApi } from './api-route.js';
import type { Context } from './context.js';
import { reasonOf, sendJson } from './http.js';
import { serveModel } from './model-route.js';
import { type Network, systemNetwork } from './network.js';
import { EgressProxy } from './proxy.js';
import { serveWeb } from './web-route.js';

const STATUSES: Partial<Record<RefusalCode, number>> = {
  unauthorized: 401,
  forbidden: 403,
  'not-found': 404,
  conflict: 409,
  'too-large': 413,
  'rate-limited': 429,
};
const MAX_REQUESTS = 256;
const WIND_DOWN_MS = 250;

export interface GatewayOptions {
  readonly job: Pick<Job, 'gateway' | 'token' | 'secrets'>;
  readonly link: Pick<JobLink, 'api' | 'notice'>;
  readonly hostAlias?: string;
  readonly network?: Network;
}

/** Decides what passes between one job's sandbox and the world. It listens nowhere: connections are handed to it. */
export class Gateway {
  /** The supervisor's port, by which a request for the gateway itself is known when it comes as one for the proxy. */
  port?: number;
  private readonly server = createServer({ keepAliveTimeout: 0 });
  private readonly connections = new Set<Duplex>();
  private readonly requests = new Set<Promise<unknown>>();
  private readonly context: Context;
  private readonly proxy: EgressProxy;
  private state: 'open' | 'closing' | 'closed' = 'open';

  constructor({ job, link, hostAlias, network = systemNetwork }: GatewayOptions) {
    const { secrets, token, gateway: rules } = job;
    this.context = {
      rules,
      token,
      secrets,
      hostAlias,
      network,
      api: (request) => link.api(redactJson(request, secrets)),
      notice: (notice) => this.state === 'closed' || link.notice(redactJson(notice, secrets)),
    };
    this.proxy = new EgressProxy(this.context);
    this.server.on('connect', (request, client, head) => void this.proxy.tunnel(request, client, head));
    this.server.on('request', (request, response) => {
      const served = this.route(request, response)
        .catch((error: unknown) => this.fail(request, response, error))
        .finally(() => this.requests.delete(served));
      this.requests.add(served);
    });
  }

  /** With `hostPort`, the connection is for that port of the host's loopback, and not for the gateway itself. */
  accept(connection: Duplex, hostPort?: number): void {
    if (this.state !== 'open') return void connection.destroy();
    this.connections.add(connection);
    connection.on('error', ignore).once('close', () => this.connections.delete(connection));
    if (hostPort === undefined) this.server.emit('connection', connection);
    else void this.proxy.toHostPort(hostPort, connection);
  }

  /** Cuts every connection. Answers that were under way still report their tokens. */
  async close(): Promise<void> {
    if (this.state === 'open') this.state = 'closing';
    for (const connection of this.connections) connection.destroy();
    await within(WIND_DOWN_MS, Promise.all(this.requests));
    this.state = 'closed';
  }

  private async route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (this.requests.size >= MAX_REQUESTS) throw new Refusal('rate-limited', 'Too many requests at once.');
    const own = `http://127.0.0.1:${this.port ?? 80}`;
    const target = request.url?.startsWith('/') ? own + request.url : (request.url ?? '');
    if (!URL.canParse(target)) throw new Refusal('invalid', 'The request has no valid URL.');
    const url = new URL(target);
    if (url.origin !== new URL(own).origin) return this.proxy.forward(url, request, response);
    if (url.pathname.startsWith('/api/')) return serveApi(url, request, response, this.context);
    if (url.pathname.startsWith('/model/')) return serveModel(url, request, response, this.context);
    if (url.pathname === '/web') return serveWeb(url, request, response, this.context);
    throw new Refusal('not-found', 'The gateway serves /api, /model and /web.');
  }

  private fail(request: IncomingMessage, response: ServerResponse, error: unknown): void {
    if (response.headersSent) return void response.destroy();
    request.resume();
    const code = isRefusal(error) ? error.code : 'unavailable';
    const status = isRefusal(error) ? (STATUSES[code] ?? 400) : 502;
    sendJson(response, status, { error: { code, message: redact(reasonOf(error), this.context.secrets) } });
  }
}

/** Works on the values, since a secret that is cut out of JSON text could take a quote or a backslash with it. */
function redactJson<T>(value: T, secrets: readonly string[]): T {
  const clean = (_key: string, item: unknown): unknown => {
    if (typeof item === 'string') return redact(item, secrets);
    if (typeof item !== 'object' || item === null || Array.isArray(item)) return item;
    return Object.fromEntries(Object.entries(item).map(([key, inner]) => [redact(key, secrets), inner]));
  };
  return JSON.parse(JSON.stringify(value, clean)) as T;
}
