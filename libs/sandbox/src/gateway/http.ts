import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders, IncomingMessage, ServerResponse } from 'node:http';
import { pipeline, type Readable } from 'node:stream';
import { createBrotliDecompress, createUnzip } from 'node:zlib';
import { hasCode, messageOf, Refusal } from '@lemming/base/refusal.js';
import { ignore } from '../settle.js';

const HOP_BY_HOP = /^(connection|keep-alive|proxy-.*|te|trailer|transfer-encoding|upgrade|expect)$/;

/** The headers that a proxy passes on. */
export function endToEnd(headers: IncomingHttpHeaders, ...without: string[]): IncomingHttpHeaders {
  return Object.fromEntries(
    Object.entries(headers).filter(([name]) => !HOP_BY_HOP.test(name) && !without.includes(name)),
  );
}

/** The same for a request. Its body stays framed whatever the method, so that it cannot pass for another request. */
export function requestHeaders(request: IncomingMessage, ...without: string[]): IncomingHttpHeaders {
  const framing = request.headers['transfer-encoding'] && { 'transfer-encoding': 'chunked' };
  return { ...endToEnd(request.headers, ...without), ...framing };
}

/** We ask for no compression, but a server need not listen. */
export function decoded(response: IncomingMessage): Readable {
  const encoding = response.headers['content-encoding']?.toLowerCase() ?? 'identity';
  if (encoding === 'identity') return response;
  return pipeline(response, encoding === 'br' ? createBrotliDecompress() : createUnzip(), ignore);
}

export function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

export function bearerOf(request: IncomingMessage): string | undefined {
  return /^Bearer (.+)$/i.exec(request.headers.authorization ?? '')?.[1];
}

export function requireToken(token: string, ...shown: unknown[]): void {
  const digest = (text: string): Buffer => createHash('sha256').update(text).digest();
  if (shown.some((value) => typeof value === 'string' && timingSafeEqual(digest(value), digest(token))))
    return;
  throw new Refusal('unauthorized', "This needs the job's token, which is in LEMMING_TOKEN.");
}

/** A failed connection to a name with several addresses has a code but no message. */
export function reasonOf(error: unknown): string {
  return messageOf(error) || (hasCode(error) ? error.code : 'no reason given');
}
