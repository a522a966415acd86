import { once } from 'node:events';
import { type IncomingMessage, request as sendHttp, type ServerResponse } from 'node:http';
import { request as sendHttps } from 'node:https';
import { finished } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { isSecret, redact, StreamRedactor } from '@lemming/base/redact.js';
import { Refusal } from '@lemming/base/refusal.js';
import type { ModelRoute } from '@lemming/queue/job.js';
import { ignore } from '../settle.js';
import { formatTarget, targetOf, throughAlias } from './addresses.js';
import type { Context } from './context.js';
import { bearerOf, decoded, endToEnd, reasonOf, requestHeaders, requireToken } from './http.js';
import { secure } from './network.js';
import { tunnelThrough } from './outer-proxy.js';
import { TokenCounter } from './tokens.js';

const KEY_HEADERS = ['x-api-key', 'x-goog-api-key', 'api-key'];
const ERROR_BYTES = 8 * 1024;
const LOOPBACK_ONLY =
  "If it listens only on the host's loopback, run: docker compose --profile host-models up -d";

/** `/model/…`: the provider's own API, with the real key in place of the job's token. */
export async function serveModel(
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
  context: Context,
): Promise<void> {
  const route = context.rules.model;
  if (!route) throw new Refusal('not-found', 'This job has no model route.');
  const shown = [
    bearerOf(request),
    url.searchParams.get('key'),
    ...KEY_HEADERS.map((name) => request.headers[name]),
  ];
  requireToken(context.token, ...shown);
  const path = url.pathname.slice('/model'.length);
  if (!['GET', 'HEAD', 'POST'].includes(request.method ?? '') || !isAllowedPath(path, route.paths)) {
    throw new Refusal('forbidden', `The gateway passes only GET and POST to ${route.paths.join(', ')}.`);
  }
  // Codex tries a WebSocket first, and this answer makes it fall back at once.
  if (request.headers.upgrade?.toLowerCase() === 'websocket') return void response.writeHead(426).end();

  const target = new URL(route.upstream);
  target.pathname = target.pathname.replace(/\/+$/, '') + path;
  for (const [name, value] of url.searchParams) if (name !== 'key') target.searchParams.append(name, value);
  const answer = await send(target, request, response, route, context).catch((error: unknown) => {
    const { host, port } = targetOf(target);
    const dialled = throughAlias(host, context.hostAlias);
    const remedy = dialled === host ? '' : `. ${LOOPBACK_ONLY}`;
    const body = `The model server at ${formatTarget({ host: dialled, port })} could not be reached: ${reasonOf(error)}${remedy}`;
    if (!response.destroyed) context.notice({ kind: 'model', status: 0, body });
    throw new Error(body);
  });
  await relay(answer, response, route, context);
}

/** `path` has been through URL parsing, which resolves dot segments. What a server might decode into one is refused. */
export function isAllowedPath(path: string, prefixes: readonly string[]): boolean {
  if (/\.\.|%(?!2f|3a)|\\|;/i.test(path)) return false;
  // A batch goes on spending after its job has ended, and reports no tokens here.
  if (/\/batches\b|:batchGenerate/i.test(decodeURIComponent(path))) return false;
  return prefixes.some((prefix) => `${path}/`.startsWith(prefix.endsWith('/') ? prefix : `${prefix}/`));
}

/** There is no time limit here: a local model on a slow machine may be silent for many minutes. */
async function send(
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
  { credential }: ModelRoute,
  { network, hostAlias }: Context,
): Promise<IncomingMessage> {
  const target = targetOf(url);
  const isSecure = url.protocol === 'https:';
  const proxy = isSecure ? network.proxyFor?.(target) : undefined;
  const tunnel = proxy && (await tunnelThrough(proxy, target));
  const upstream = (isSecure ? sendHttps : sendHttp)(url, {
    hostname: throughAlias(target.host, hostAlias),
    ...(tunnel && { createConnection: () => secure(tunnel, target) }),
    method: request.method,
    headers: {
      ...requestHeaders(request, 'authorization', ...KEY_HEADERS),
      // Also behind an alias: Ollama refuses names that it does not know.
      host: url.host,
      'accept-encoding': 'identity',
      ...(credential && { [credential.header.toLowerCase()]: credential.value }),
    },
  });
  request.pipe(upstream.on('error', ignore));
  // Spending ends with the request.
  finished(response, (error) => error && upstream.destroy());
  const [answer] = (await once(upstream, 'response')) as [IncomingMessage];
  return answer;
}

/** Providers quote a wrong key in their errors, so the answer is redacted on its way in. */
async function relay(
  answer: IncomingMessage,
  response: ServerResponse,
  { credential }: ModelRoute,
  context: Context,
): Promise<void> {
  const status = answer.statusCode ?? 502;
  const keys = credential ? [credential.value.replace(/^(Bearer|Basic) /i, '')].filter(isSecret) : [];
  const headers = Object.fromEntries(
    Object.entries(endToEnd(answer.headers, 'content-length', 'content-encoding')).map(
      ([name, value = '']) => [name, redact([value].flat().join(', '), keys)],
    ),
  );
  response.writeHead(status, headers).flushHeaders();

  const redactor = new StreamRedactor(keys);
  const counter = new TokenCounter(/event-stream/i.test(headers['content-type'] ?? ''));
  const failed = status >= 300;
  let start = Buffer.alloc(0);
  const watch = (chunk: Buffer): Buffer => {
    if (!failed) counter.push(chunk);
    else if (start.length < ERROR_BYTES) start = Buffer.concat([start, chunk]).subarray(0, ERROR_BYTES);
    return chunk;
  };
  async function* pass(body: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of body) yield watch(redactor.push(chunk));
    yield watch(redactor.end());
  }
  try {
    await pipeline(decoded(answer), pass, response, { end: false });
  } finally {
    // Before the answer ends, so that the loop has heard of it by the time that the agent acts on it.
    context.notice({
      kind: 'model',
      status,
      ...(failed ? { headers, body: start.toString() } : { tokens: counter.end() }),
    });
  }
  response.end();
}
