import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { WebSocket } from 'ws';
import { applyChange } from '@lemming/commands/live-change.js';
import { type ServerFrame, serverFrameSchema, type Subscription } from '@lemming/commands/live.js';
import type { Roadmap } from '@lemming/roadmap/schema.js';

export type Viewer = Awaited<ReturnType<typeof view>>;

type Data<Event> = Extract<ServerFrame, { event: Event }>['data'];

/** A live socket that keeps its frames, each checked against the protocol. Rejects with a refusal's status and body. */
export async function view(
  { url, token }: { url: string; token?: string },
  headers: Record<string, string> = {},
) {
  const socket = new WebSocket(`${url}/api/live`, {
    headers: { ...(token && { authorization: `Bearer ${token}` }), ...headers },
  });
  const frames: ServerFrame[] = [];
  socket.on('message', (data: Buffer) => frames.push(serverFrameSchema.parse(JSON.parse(data.toString()))));
  socket.on('unexpected-response', (_, response) => {
    void text(response).then((body) => socket.emit('error', new Error(`${response.statusCode} ${body}`)));
  });
  const closed = new Promise<number>((resolve) => socket.once('close', resolve));
  await once(socket, 'open');
  socket.on('error', () => socket.terminate());

  const of = <Event extends ServerFrame['event']>(event: Event) =>
    frames.filter((frame) => frame.event === event).map(({ data }) => data as Data<Event>);
  return {
    socket,
    closed,
    of,
    subscribe: (data: Subscription) => socket.send(JSON.stringify({ event: 'subscribe', data })),
    roadmap: (start?: Roadmap) =>
      of('roadmap').reduce((last, { change }) => applyChange(last, change), start),
    log: () =>
      of('log')
        .map((window) => window.text)
        .join(''),
  };
}
