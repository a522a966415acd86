import type { IncomingMessage, ServerResponse } from 'node:http';
import { Refusal } from '@lemming/base/refusal.js';
import { readUpTo } from '../read-up-to.js';
import type { Context } from './context.js';
import { bearerOf, requireToken, sendJson } from './http.js';

const MAX_BODY_BYTES = 1024 * 1024;

/** `/api/…`: what the `lemming` in the sandbox calls. */
export async function serveApi(
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
  context: Context,
): Promise<void> {
  requireToken(context.token, bearerOf(request));
  const { bytes, cut } = await readUpTo(request, MAX_BODY_BYTES);
  if (cut) throw new Refusal('too-large', 'A request from a sandbox may hold at most 1 MiB. Send less text.');
  const { status, body } = await context.api({
    method: request.method ?? 'GET',
    path: url.pathname + url.search,
    ...(bytes.length > 0 && { body: parseBody(bytes) }),
  });
  sendJson(response, status, body);
}

function parseBody(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (cause) {
    throw new Refusal('invalid', 'The body is not JSON.', { cause });
  }
}
