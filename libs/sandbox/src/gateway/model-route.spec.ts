import { once } from 'node:events';
import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { startGateway, TOKEN, WITH_TOKEN } from '../../../../test/support/gateway-rig.js';
import { serveOnLoopback } from '../../../../test/support/loopback.js';
import { until } from '../../../../test/support/until.js';
import { TokenCounter } from './tokens.js';

const KEY = 'sk-made-up-provider-key';
const POST = { method: 'POST', headers: WITH_TOKEN, body: '{}' };

async function routeTo(listener: RequestListener) {
  const provider = await serveOnLoopback(listener);
  const seen: IncomingMessage[] = [];
  provider.server.on('request', (request) => seen.push(request));
  const model = {
    upstream: `${provider.url}/base/`,
    paths: ['/v1/messages'],
    credential: { header: 'Authorization', value: `Bearer ${KEY}` },
  };
  return { provider, seen, ...(await startGateway({ model })) };
}

describe('the model route', () => {
  it.each([
    ['', WITH_TOKEN],
    ['', { 'x-api-key': TOKEN }],
    ['', { 'x-goog-api-key': TOKEN }],
    [`&key=${TOKEN}`, {}],
  ])('swaps the token for the key, and passes the rest on (%s %j)', async (query, shown) => {
    const route = await routeTo((request, response) => request.pipe(response.setHeader('request-id', 'r1')));
    const headers = { ...shown, 'anthropic-beta': 'b' };
    const answer = await route.ask(`/model/v1/messages?beta=true${query}`, {
      ...POST,
      headers,
      body: 'echo',
    });

    expect(answer).toMatchObject({ status: 200, body: 'echo', headers: { 'request-id': 'r1' } });
    expect(route.seen[0]).toMatchObject({
      url: '/base/v1/messages?beta=true',
      headers: { authorization: `Bearer ${KEY}`, 'anthropic-beta': 'b' },
    });
    expect(JSON.stringify(route.seen[0]?.headers)).not.toContain(TOKEN);
  });

  it('passes only the right token, methods and paths', async () => {
    const route = await routeTo((_request, response) => response.end());
    const statusOf = async (path: string, call = {}) =>
      (await route.ask(`/model${path}`, { ...POST, ...call })).status;
    const tricks = [
      '/../keys',
      '/%2e%2e/keys',
      '/..%2fkeys',
      '/%252e%252e/keys',
      '/..;/keys',
      '\\..\\keys',
      '-admin',
      '/batches',
      '/%62atches',
      '/m%3AbatchGenerateContent',
    ];

    expect(await statusOf('/v1/messages', { headers: { 'x-api-key': 'wrong' } })).toBe(401);
    expect(await statusOf('/v1/messages', { method: 'PUT' })).toBe(403);
    for (const trick of tricks) expect([trick, await statusOf(`/v1/messages${trick}`)]).toEqual([trick, 403]);
    expect(route.seen).toEqual([]);
    expect(await statusOf('/v1/messages/count_tokens')).toBe(200);
  });

  it('streams each event as it comes, and hangs up on the provider when the agent does', async () => {
    let upstream: ServerResponse | undefined;
    const route = await routeTo((_request, response) => {
      upstream = response.writeHead(200, { 'content-type': 'text/event-stream' });
      response.write('data: {"message":{"usage":{"input_tokens":7,"output_tokens":1}}}\n\n');
    });
    const answer = await route.open('/model/v1/messages', POST);

    expect(String(await once(answer, 'data'))).toContain('input_tokens');
    answer.destroy();
    await until(() => upstream?.destroyed && route.notices.length > 0);
    expect(route.notices).toEqual([
      { kind: 'model', status: 200, tokens: { input: 7, output: 1, cached: 0 } },
    ]);
  });

  it('hangs up on a provider that has not begun to answer', async () => {
    const route = await routeTo(() => undefined);
    const request = route.send('/model/v1/messages', POST);
    await until(() => route.seen.length > 0);
    request.destroy();

    await until(() => route.seen[0]?.socket.destroyed);
    expect(route.notices).toEqual([]);
  });

  it('passes an error through and notes it, without the key that it quotes', async () => {
    const route = await routeTo((_request, response) => {
      response
        .writeHead(401, { 'retry-after': '3', 'x-echo': KEY, 'content-encoding': 'gzip' })
        .end(gzipSync(`Bad key ${KEY}.`));
    });
    const expected = {
      status: 401,
      body: 'Bad key [redacted].',
      headers: { 'retry-after': '3', 'x-echo': '[redacted]' },
    };

    expect(await route.ask('/model/v1/messages', POST)).toMatchObject(expected);
    expect(route.notices).toMatchObject([{ kind: 'model', ...expected }]);
  });

  it('does not pass off a broken answer as a whole one', async () => {
    const route = await routeTo((_request, response) => response.write('half', () => response.destroy()));

    await expect(route.open('/model/v1/messages', POST).then(text)).rejects.toThrow(/aborted|hang up/);
  });

  it('names the address that it could not reach', async () => {
    const route = await routeTo((request) => request.socket.destroy());

    expect((await route.ask('/model/v1/messages', POST)).status).toBe(502);
    expect(route.notices).toMatchObject([
      { status: 0, body: expect.stringContaining(`127.0.0.1:${route.provider.port}`) as string },
    ]);
  });

  it("reaches a server on the host's loopback by its alias", async () => {
    const { port } = await serveOnLoopback((request, response) => response.end(request.headers.host));
    const model = { upstream: `http://[::1]:${port}/v1`, paths: ['/models'] };
    const route = await startGateway({ model }, { hostAlias: '127.0.0.1' });

    expect((await route.ask('/model/models', { headers: WITH_TOKEN })).body).toBe(`[::1]:${port}`);
  });
});

describe('counting tokens', () => {
  const gemini = { promptTokenCount: 100, cachedContentTokenCount: 60 };
  const answers: [string, object[]][] = [
    [
      'Anthropic Messages',
      [
        {
          message: {
            usage: {
              input_tokens: 10,
              cache_read_input_tokens: 60,
              cache_creation_input_tokens: 30,
              output_tokens: 1,
            },
          },
        },
        { delta: { text: 'é "usage"' } },
        { usage: { input_tokens: null, output_tokens: 50 } },
      ],
    ],
    [
      'OpenAI Responses',
      [
        { response: { usage: null } },
        {
          response: {
            usage: { input_tokens: 100, input_tokens_details: { cached_tokens: 60 }, output_tokens: 50 },
          },
        },
      ],
    ],
    [
      'Chat Completions',
      [
        { usage: null },
        {
          usage: { prompt_tokens: 100, prompt_tokens_details: { cached_tokens: 60 }, completion_tokens: 50 },
        },
      ],
    ],
    [
      'Gemini',
      [
        { usageMetadata: gemini },
        { usageMetadata: { ...gemini, candidatesTokenCount: 20, thoughtsTokenCount: 30 } },
      ],
    ],
  ];
  const count = (body: string, isEventStream: boolean, step = Infinity) => {
    const counter = new TokenCounter(isEventStream);
    const bytes = Buffer.from(body);
    for (let at = 0; at < bytes.length; at += step) counter.push(bytes.subarray(at, at + step));
    return counter.end();
  };

  it.each(answers)('reads %s, however it is cut', (_api, events) => {
    const stream = `${events.map((event) => `event: e\r\ndata: ${JSON.stringify(event)}\r\n\r\n`).join('')}data: [DONE]\n\n`;
    const expected = { input: 100, output: 50, cached: 60 };

    expect(count(JSON.stringify(events), false)).toEqual(expected);
    const property = fc.property(fc.integer({ min: 1, max: 80 }), (step) => {
      expect(count(stream, true, step)).toEqual(expected);
    });
    fc.assert(property, { seed: 3, numRuns: 20 });
  });

  it('gives nothing, not zero, where none are reported', () => {
    expect([count('{"usage": null}', false), count('<p>"usage', false), count('data: {}\n\n', true)]).toEqual(
      [undefined, undefined, undefined],
    );
  });
});
