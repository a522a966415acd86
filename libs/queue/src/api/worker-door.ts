import { hash, timingSafeEqual } from 'node:crypto';
import type { Server } from 'node:http';
import { type WebSocket, WebSocketServer } from 'ws';
import { MESSAGE_BYTES } from '../channel/channel.js';
import { WORKER_PATH } from '../channel/protocol.js';

export interface Workplace {
  readonly token: string;
  accept(socket: WebSocket): void;
}

/** Lets in workers that show the worker token. With no `workplace`, the server runs its jobs itself, and says so. */
export function admitWorkers(server: Server, workplace: Workplace | undefined): void {
  const digest = (text = ''): Buffer => hash('sha256', text, 'buffer');
  const door = new WebSocketServer({
    noServer: true,
    maxPayload: MESSAGE_BYTES,
    verifyClient({ req }, answer) {
      if (!workplace) return answer(false, 409);
      answer(timingSafeEqual(digest(req.headers.authorization), digest(`Bearer ${workplace.token}`)), 401);
    },
  });
  server.on('upgrade', (request, socket, head) => {
    if (request.url === WORKER_PATH)
      door.handleUpgrade(request, socket, head, (worker) => workplace?.accept(worker));
  });
}
