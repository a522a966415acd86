import { maxHeaderSize } from 'node:http';
import type { Duplex } from 'node:stream';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { Response } from 'express';
import { hasCode, isRefusal, messageOf } from '@lemming/base/refusal.js';
import { errorResponse } from '@lemming/commands/errors.js';
import { GUESS_SECONDS } from '../auth/guess-limit.js';
import type { Log } from '@lemming/base/log.js';

export const BODY_LIMIT_MB = 2;

/** The one error shape, for whatever was thrown. A fault is logged, and the caller learns nothing of it. */
export function responseTo(error: unknown, log: Log): ReturnType<typeof errorResponse> {
  if (isRefusal(error)) return errorResponse(error.code, error.message);
  const status = statusOf(error);
  if (status === 404) return errorResponse('not-found', 'There is no such route. /api/docs lists them.');
  if (status === 413) return errorResponse('too-large', `The body is over ${BODY_LIMIT_MB} MB. Send less.`);
  if (status < 500) {
    return errorResponse('invalid', `Cannot read the request: ${messageOf(error).replace(/\s+/g, ' ')}.`);
  }
  log.error({ err: error }, 'fault');
  return errorResponse('internal', 'The server failed. Its log says why.');
}

/** Nest and Express's middleware each mark a bad request in their own way. */
function statusOf(error: unknown): number {
  if (error instanceof HttpException) return error.getStatus();
  const exposed = error instanceof Error && 'expose' in error && 'status' in error;
  return exposed ? Number(error.status) : 500;
}

/** For what Node's parser turns away before Express sees it, which Node would answer with an empty body. */
export function refuseUnparsed(error: Error, socket: Duplex): void {
  if (!socket.writable || !hasCode(error) || !error.code.startsWith('HPE_')) return void socket.destroy();
  const message =
    error.code === 'HPE_HEADER_OVERFLOW'
      ? `The address and headers are over ${maxHeaderSize / 1024} KB together. Send less.`
      : 'The request is not valid HTTP. Percent-encode the spaces and other signs in its address.';
  const body = JSON.stringify(errorResponse('invalid', message).body);
  const head = `HTTP/1.1 400 Bad Request\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: ${body.length}`;
  socket.end(`${head}\r\n\r\n${body}`, () => socket.destroy());
}

@Catch()
export class ErrorFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(error: unknown, host: ArgumentsHost): void {
    const response = host.switchToHttp().getResponse<Response>();
    if (response.destroyed && error instanceof Error && error.name === 'AbortError') return;
    const { status, body } = responseTo(error, this.log);
    if (response.headersSent) return void response.destroy();
    if (status === 401) response.set('www-authenticate', 'Bearer');
    if (status === 429) response.set('retry-after', String(GUESS_SECONDS));
    response.status(status).json(body);
  }
}
