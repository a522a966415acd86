import {
  type ClientHttp2Session,
  type ClientHttp2Stream,
  connect,
  type OutgoingHttpHeaders,
} from 'node:http2';
import type { Socket } from 'node:net';
import { type Duplex, pipeline, type Readable } from 'node:stream';
import { json, text } from 'node:stream/consumers';
import { pipeline as pipe } from 'node:stream/promises';
import type { OutputStream } from '@lemming/queue/job.js';
import { type Order, type Report, ROUTES, WINDOW_BYTES } from '../channel/protocol.js';
import { ignore } from '../settle.js';

/** The executor's "no", as against a fault in the sandbox. */
export class Declined extends Error {}

/** The supervisor's end of its stdio. */
export class Uplink {
  private readonly session: ClientHttp2Session;
  readonly closed: Promise<unknown>;

  constructor(stdio: Duplex) {
    this.session = connect('http://executor', {
      createConnection: () => stdio,
      maxSessionMemory: 256,
      settings: { initialWindowSize: WINDOW_BYTES },
    });
    this.session.once('connect', () => this.session.setLocalWindowSize(8 * WINDOW_BYTES));
    this.closed = new Promise((resolve) => {
      this.session.on('error', resolve).on('close', resolve);
      stdio.on('error', resolve).on('close', resolve);
    });
  }

  async order(): Promise<Order> {
    return (await json(await answered(this.open(ROUTES.order).end()))) as Order;
  }

  async stopped(): Promise<void> {
    await answered(this.open(ROUTES.stop).end());
  }

  async report(report: Report): Promise<void> {
    (await answered(this.open(ROUTES.report).end(JSON.stringify(report)))).resume();
  }

  async bundle(have: readonly string[]): Promise<Readable | undefined> {
    const stream = this.open(ROUTES.bundle).end(JSON.stringify(have));
    return (await statusOf(stream)) === 204 ? void stream.resume() : stream;
  }

  save(commit: string, bundle: Readable): Promise<void> {
    return this.upload(bundle, this.open(ROUTES.save, { commit }));
  }

  /** Resolves once the link has taken all of it. */
  output(name: OutputStream, source: Readable): Promise<void> {
    return this.upload(source, this.open(ROUTES.output, { stream: name }));
  }

  tunnel(socket: Socket, port?: number): void {
    pipeline(socket, this.open(ROUTES.tunnel, { port }), socket, ignore);
  }

  private async upload(source: Readable, stream: ClientHttp2Stream): Promise<void> {
    try {
      await Promise.all([answered(stream).then(() => stream.resume()), pipe(source, stream)]);
    } catch (error) {
      stream.destroy();
      throw error;
    }
  }

  private open(path: string, headers: OutgoingHttpHeaders = {}): ClientHttp2Stream {
    return this.session.request({ ':method': 'POST', ':path': path, ...headers }).on('error', ignore);
  }
}

async function answered(stream: ClientHttp2Stream): Promise<ClientHttp2Stream> {
  await statusOf(stream);
  return stream;
}

async function statusOf(stream: ClientHttp2Stream): Promise<number> {
  const status = await new Promise<number>((resolve, reject) => {
    stream.once('response', (headers) => resolve(headers[':status'] ?? 0));
    stream.once('close', () => reject(new Declined('The executor did not answer.')));
  });
  if (status >= 400) throw new Declined(await text(stream));
  return status;
}
