import { createServer, type IncomingHttpHeaders, type ServerHttp2Stream } from 'node:http2';
import type { Sandbox } from '../backend.js';
import { deferred, ignore } from '../settle.js';
import { MAX_TUNNELS, WINDOW_BYTES } from './protocol.js';

export type Handler = (stream: ServerHttp2Stream, headers: IncomingHttpHeaders) => void;

/** The executor's end of a supervisor's stdio. Requests wait here until the sandbox is given a job. */
export class Channel {
  private readonly ended = deferred<undefined>();
  private readonly handler = deferred<Handler>();
  readonly closed = this.ended.promise;
  open = true;

  constructor(readonly sandbox: Sandbox) {
    const server = createServer({
      maxSessionMemory: 256,
      settings: { initialWindowSize: WINDOW_BYTES, maxConcurrentStreams: 2 * MAX_TUNNELS },
    });
    server.on('session', (session) => {
      session.setLocalWindowSize(8 * WINDOW_BYTES);
      session.on('error', ignore).on('close', () => this.close());
      void this.closed.then(() => session.destroy());
    });
    server.on('stream', (stream, headers) => {
      stream.on('error', ignore);
      void this.handler.promise.then((handle) => stream.destroyed || handle(stream, headers));
    });
    for (const event of ['end', 'error', 'close']) sandbox.stream.on(event, () => this.close());
    server.emit('connection', sandbox.stream);
  }

  serve(handler: Handler): void {
    this.handler.resolve(handler);
  }

  /** The supervisor takes this as the order to end everything. */
  close(): void {
    this.open = false;
    this.ended.resolve(undefined);
    void this.closed.then(() => this.sandbox.stream.destroy());
  }
}

export function reply(stream: ServerHttp2Stream, status: number, body = ''): void {
  if (stream.closed || stream.destroyed || stream.headersSent) return;
  stream.respond({ ':status': status });
  if (!stream.writableEnded) stream.end(body);
}
