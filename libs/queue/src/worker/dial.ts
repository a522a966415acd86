import { once } from 'node:events';
import { messageOf, Refusal } from '@lemming/base/refusal.js';
import { WebSocket } from 'ws';
import { MESSAGE_BYTES } from '../channel/channel.js';
import { WORKER_PATH } from '../channel/protocol.js';

/** Throws an `unavailable` refusal if trying again may help, and another kind if it cannot. */
export async function dial(apiUrl: string, token: string): Promise<WebSocket> {
  const socket = new WebSocket(new URL(WORKER_PATH, apiUrl), {
    headers: { authorization: `Bearer ${token}` },
    maxPayload: MESSAGE_BYTES,
    handshakeTimeout: 5000,
  });
  let status: number | undefined;
  socket.once('unexpected-response', (_request, response) => {
    status = response.statusCode;
    socket.terminate();
  });
  try {
    await once(socket, 'open');
    return socket;
  } catch (cause) {
    if (status === 401) {
      throw new Refusal(
        'unauthorized',
        `${apiUrl} refused this worker. Set LEMMING_WORKER_TOKEN to the server's worker token.`,
      );
    }
    if (status === 409) {
      throw new Refusal(
        'conflict',
        `${apiUrl} runs its jobs itself. Start it with REDIS_URL, so that it uses workers.`,
      );
    }
    const reason = status ? `status ${status}` : messageOf(cause) || 'no connection';
    throw new Refusal('unavailable', `The API at ${apiUrl} does not answer (${reason}). Check LEMMING_URL.`, {
      cause,
    });
  }
}
