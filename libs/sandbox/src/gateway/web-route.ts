import { once } from 'node:events';
import { type IncomingMessage, request as send, type ServerResponse } from 'node:http';
import { addAbortSignal } from 'node:stream';
import { redact } from '@lemming/base/redact.js';
import { isRefusal, Refusal } from '@lemming/base/refusal.js';
import { readUpTo } from '../read-up-to.js';
import { ignore } from '../settle.js';
import { targetOf } from './addresses.js';
import type { Context } from './context.js';
import { dial } from './egress.js';
import { bearerOf, decoded, requireToken } from './http.js';
import { secure } from './network.js';

const MAX_BYTES = 5 * 1024 * 1024;
const MAX_REDIRECTS = 5;
const LIMIT_MS = 30_000;
const PASSED_HEADERS = ['accept', 'accept-language'];
/** Search engines turn away clients that do not begin as browsers do. */
const USER_AGENT = 'Mozilla/5.0 (X11; Linux x86_64; rv:140.0) Gecko/20100101 Firefox/140.0 Lemming';

/**
 * `GET /web?url=…`: a page's status, type and body. `x-lemming-url` tells where redirects led, and
 * `x-lemming-cut` that the body was over the limit. The gateway's own answers have neither.
 */
export async function serveWeb(
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
  context: Context,
): Promise<void> {
  const { web, network } = context.rules;
  if (!web || network === 'none') throw new Refusal('forbidden', 'Web access is off for this job.');
  requireToken(context.token, bearerOf(request));
  if (request.method !== 'GET') throw new Refusal('forbidden', 'Web access is read-only: use GET.');

  const stopper = new AbortController();
  const timer = setTimeout(() => stopper.abort(), LIMIT_MS);
  response.once('close', () => {
    clearTimeout(timer);
    stopper.abort();
  });

  let page = pageUrl(url.searchParams.get('url') ?? '', context);
  // Only the job may name the search server. A public page must not be able to redirect to it.
  const search = web.searchUrl && new URL(web.searchUrl).origin === page.origin ? page.origin : undefined;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const answer = await get(page, page.origin === search, request, context, stopper.signal);
    const { statusCode: status = 502, headers } = answer;
    if (status >= 300 && status < 400 && headers.location) {
      answer.destroy();
      page = pageUrl(headers.location, context, page);
      continue;
    }
    const { bytes, cut } = await readUpTo(decoded(answer), MAX_BYTES);
    response.writeHead(status, {
      'content-type': headers['content-type'] ?? 'application/octet-stream',
      'x-lemming-url': page.href,
      ...(headers['retry-after'] && { 'retry-after': headers['retry-after'] }),
      ...(cut && { 'x-lemming-cut': 'true' }),
    });
    return void response.end(bytes);
  }
  throw new Error(`The page redirects more than ${MAX_REDIRECTS} times.`);
}

function pageUrl(text: string, { secrets }: Context, base?: URL): URL {
  const url = URL.canParse(text, base?.href) ? new URL(text, base) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Refusal('invalid', 'The url must start with http:// or https://.');
  if (redact(text, secrets) !== text) throw new Refusal('forbidden', 'The url holds a secret.');
  return url;
}

async function get(
  page: URL,
  isSearch: boolean,
  request: IncomingMessage,
  context: Context,
  signal: AbortSignal,
): Promise<IncomingMessage> {
  const target = targetOf(page);
  let status = 0;
  try {
    const plain = addAbortSignal(signal, await dial(target, isSearch ? 'named' : 'public', context)).on(
      'error',
      ignore,
    );
    const connection = page.protocol === 'https:' ? secure(plain, target) : plain;
    const passed = Object.entries(request.headers).filter(([name]) => PASSED_HEADERS.includes(name));
    const sent = send({
      path: page.pathname + page.search,
      headers: {
        'user-agent': USER_AGENT,
        ...Object.fromEntries(passed),
        host: page.host,
        'accept-encoding': 'gzip, br',
      },
      createConnection: () => connection,
    });
    const [answer] = (await once(sent.on('error', ignore).end(), 'response', { signal })) as [
      IncomingMessage,
    ];
    status = answer.statusCode ?? 0;
    return answer;
  } catch (error) {
    if (signal.aborted)
      throw new Error(`${page.host} did not answer within ${LIMIT_MS / 1000} s.`, { cause: error });
    if (!isRefusal(error)) throw error;
    status = 403;
    throw new Refusal('forbidden', `Lemming's gateway refused ${page.host}: ${error.message}.`);
  } finally {
    context.notice({ kind: 'web', url: page.href, status });
  }
}
