import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readBody } from 'node:stream/consumers';
import { afterAll } from '@jest/globals';
import {
  type Asked,
  countTokens,
  type Flavour,
  type Refusal,
  type Say,
  type Sent,
} from './local-server/protocol.js';
import { describeServer } from './local-server/routes.js';
import { writeReply } from './local-server/streams.js';

export type { Asked, Say };
/** A string is a plain answer. A function may also write the response itself, and return nothing. */
export type Step =
  string | Say | ((asked: Asked, response: ServerResponse) => Step | void | Promise<Step | void>);

export interface LocalServerOptions {
  readonly flavour?: Flavour;
  readonly window?: number;
  readonly models?: readonly string[];
  /** LM Studio and Ollama start with nothing in memory. */
  readonly unloaded?: boolean;
  readonly slots?: number;
  readonly key?: string;
  /** What a prompt over the window gets. By default, what the flavour does. */
  readonly overflow?: 'drop-oldest' | 'drop-middle' | ((tokens: number, window: number) => Refusal);
  /** The chat template has no tools, or the model cannot think. */
  readonly lacks?: readonly ('tools' | 'thinking')[];
  readonly embed?: (text: string) => number[] | Promise<number[]>;
  /** Pages of the gateway's `/web` route, by the start of their address. */
  readonly web?: Record<string, { status?: number; type?: string; body: string | Buffer }>;
}

export const call = (name: string, args: object): Say => ({ calls: [{ name, args }] });

const running = new Set<() => void>();
afterAll(() => running.forEach((close) => close()));

/**
 * A scripted LM Studio, Ollama or llama.cpp, with the habits of each. Steps are used in order and the last one
 * repeats. Requests for a summary or to load a model take no step. Like Qwen's template, it refuses a late system message.
 */
export async function startLocalServer(steps: readonly Step[], options: LocalServerOptions = {}) {
  const { flavour = 'llama.cpp', models = ['small-coder'], lacks = [] } = options;
  const state = { window: options.window ?? 8192, loaded: options.unloaded ? [] : models.slice(-1) };
  const requests: Asked[] = [];
  const summaries: Asked[] = [];
  /** Every request, whatever came of it. */
  const traffic: { path: string; headers: IncomingHttpHeaders; body?: Sent }[] = [];

  function fault(body: Sent, tokens: number, window: number): Refusal | undefined {
    if (body.messages.slice(1).some(({ role }) => role === 'system')) {
      return { status: 500, error: { message: 'Jinja Exception: System message must be at the beginning.' } };
    }
    if (lacks.includes('thinking') && (body.think || body.reasoning_effort === 'high')) {
      return { status: 400, error: `"${body.model}" does not support thinking` };
    }
    if (lacks.includes('tools') && flavour === 'Ollama' && body.tools?.length) {
      return { status: 400, error: `${body.model} does not support tools` };
    }
    if (body.response_format?.type === 'json_object')
      return { status: 400, error: "'response_format.type' must be 'json_schema'" };
    if (tokens <= window || typeof options.overflow === 'string') return undefined;
    if (options.overflow) return options.overflow(tokens, window);
    if (flavour === 'Ollama') {
      return body.truncate === false
        ? { status: 400, error: 'the input length exceeds the context length' }
        : undefined;
    }
    const message = `request (${tokens} tokens) exceeds the available context size (${window} tokens), try increasing it`;
    return {
      status: 400,
      error: { message, type: 'exceed_context_size_error', n_prompt_tokens: tokens, n_ctx: window },
    };
  }

  async function chat(sent: Sent, native: boolean, response: ServerResponse) {
    const window = sent.options?.num_ctx ?? state.window;
    const body = { ...sent, tools: lacks.includes('tools') && flavour !== 'Ollama' ? undefined : sent.tools };
    const refusal = fault(body, countTokens(body), window);
    const messages = [...body.messages];
    while (!refusal && countTokens({ ...body, messages }) > window && messages.length > 3) {
      messages.splice(options.overflow === 'drop-middle' ? 2 : 1, 1);
    }
    const asked: Asked = {
      body: sent,
      messages,
      tokens: countTokens({ ...body, messages }),
      dropped: body.messages.length - messages.length,
      text: messages.map(({ content }) => content).join('\n'),
      last: messages.at(-1)?.content ?? '',
    };
    let step: Step | void = refusal ? { refuse: refusal } : 'Work is under way.';
    if (sent.max_tokens === 1) state.loaded = [sent.model];
    else if (!refusal && messages[0]?.content.startsWith('You summarise')) summaries.push(asked);
    else if (!refusal) step = steps[Math.min(requests.push(asked), steps.length) - 1];
    while (typeof step === 'function') step = await step(asked, response);
    if (step !== undefined)
      writeReply(response, typeof step === 'string' ? { text: step } : step, asked, native);
  }

  const server = createServer((request, response) => {
    const json = (status: number, value: unknown) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    const serve = async () => {
      const { pathname: path, searchParams } = new URL(request.url ?? '', 'http://server');
      const body = JSON.parse((await readBody(request)) || 'null') ?? undefined;
      traffic.push({ path: searchParams.get('url') ?? path, headers: request.headers, body });
      if (options.key && request.headers.authorization !== `Bearer ${options.key}`)
        return json(401, { error: { message: 'Invalid API Key' } });
      if (path === '/v1/chat/completions' || path === '/api/chat')
        return chat(body, path === '/api/chat', response);
      if (path === '/api/generate') {
        Object.assign(state, { loaded: [body.model], window: body.options?.num_ctx ?? state.window });
        return json(200, { done: true, done_reason: 'load' });
      }
      if (path === '/v1/embeddings' && options.embed) {
        const vectors = await Promise.all(
          (body.input as string[]).map(async (text) => options.embed?.(text)),
        );
        return json(200, { data: vectors.map((embedding, index) => ({ index, embedding })) });
      }
      const page = Object.entries(options.web ?? {}).find(([start]) =>
        searchParams.get('url')?.startsWith(start),
      )?.[1];
      if (page)
        return response
          .writeHead(page.status ?? 200, { 'content-type': page.type ?? 'text/html' })
          .end(page.body);
      const facts = describeServer(flavour, {
        ...state,
        body,
        models,
        slots: options.slots ?? 4,
        tools: !lacks.includes('tools'),
      })[path];
      // LM Studio answers an unknown route with a 200.
      return json(
        facts || flavour === 'LM Studio' ? 200 : 404,
        facts ?? { error: 'Unexpected endpoint or method.' },
      );
    };
    serve().catch((error) => json(400, { error: { message: `The script threw: ${error}` } }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => server.close().closeAllConnections();
  running.add(close);
  const root = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { root, url: `${root}/v1`, requests, summaries, traffic, close };
}

/** An address on which nothing listens any more. */
export async function deadUrl(): Promise<string> {
  const { url, close } = await startLocalServer([]);
  close();
  return url;
}
