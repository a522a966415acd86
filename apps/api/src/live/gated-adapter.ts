import type { INestApplication } from '@nestjs/common';
import { WsAdapter } from '@nestjs/platform-ws';
import type { VerifyClientCallbackAsync } from 'ws';
import { Gate } from '../auth/gate.js';
import { responseTo } from '../http/errors.js';
import { LOG, type Log } from '@lemming/base/log.js';
import { readFrame } from './frames.js';

const LARGEST_FRAME = 16 * 1024;

/** Puts the same gate before WebSocket upgrades as before REST, and refuses in the same shape. */
export class GatedAdapter extends WsAdapter {
  constructor(private readonly app: INestApplication) {
    super(app, { maxPayload: LARGEST_FRAME, messageParser: readFrame });
  }

  override create(port: number, options?: Record<string, unknown>): unknown {
    const verifyClient: VerifyClientCallbackAsync = ({ req }, done) => {
      this.app
        .get(Gate)
        .admit(req)
        .then(
          () => done(true),
          (error: unknown) => {
            const { status, body } = responseTo(error, this.app.get<Log>(LOG));
            done(false, status, JSON.stringify(body), { 'Content-Type': 'application/json' });
          },
        );
    };
    return super.create(port, { ...options, verifyClient });
  }
}
