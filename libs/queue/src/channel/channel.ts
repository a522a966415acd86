import { isRefusal, messageOf, Refusal, type RefusalCode } from '@lemming/base/refusal.js';
import { type BirpcReturn, createBirpc } from 'birpc';
import { Packr } from 'msgpackr';
import type { WebSocket } from 'ws';

export const MESSAGE_BYTES = 64 * 1024 * 1024;
const BEAT_MS = 2000;
/** The worker gives up first, so that its jobs have stopped by the time that the API starts them elsewhere. */
export const SILENT_BEATS = { worker: 4, api: 5 };

export type Peer<Remote extends object> = BirpcReturn<Remote, object>;

interface Frame {
  /** Where birpc puts what a call threw. */
  readonly e?: { readonly code?: RefusalCode; readonly message: string };
}

const packer = new Packr({ useRecords: false });

function serialize(frame: Frame): Buffer {
  const { e: error } = frame;
  return packer.pack(
    error ? { ...frame, e: { code: isRefusal(error) && error.code, message: messageOf(error) } } : frame,
  );
}

function deserialize(bytes: Buffer): object {
  const frame = packer.unpack(bytes) as Frame;
  if (!frame.e) return frame;
  const { code, message } = frame.e;
  return { ...frame, e: code ? new Refusal(code, message) : new Error(message) };
}

/** Calls in both directions, in order, over one open socket. All of them fail once it closes or falls silent. */
export function openChannel<Remote extends object>(
  socket: WebSocket,
  local: object,
  silentBeats: number,
): Peer<Remote> {
  const peer = createBirpc<Remote, object>(local, {
    post: (bytes: Buffer) => socket.send(bytes),
    on: (receive: (bytes: unknown) => unknown) => {
      socket.on('message', (bytes) => void Promise.resolve(receive(bytes)).catch(() => socket.terminate()));
    },
    serialize,
    deserialize,
    timeout: -1,
  });
  // Beats are counted, not timed, so that a pause of this process is not blamed on the other.
  let missed = 0;
  const heard = (): void => void (missed = 0);
  const beat = setInterval(() => (++missed >= silentBeats ? socket.terminate() : socket.ping()), BEAT_MS);
  socket.on('message', heard).on('ping', heard).on('pong', heard);
  socket.on('error', () => socket.terminate());
  socket.once('close', () => {
    clearInterval(beat);
    peer.$close(new Error('The connection between the API and the worker has closed.'));
  });
  return peer;
}

/** For a call whose failure means only that the socket has closed, which its `close` handler deals with. */
export function tell(call: Promise<unknown>): void {
  call.catch(() => undefined);
}
