import { setTimeout as sleep } from 'node:timers/promises';
import type { Usage } from '@lemming/runners/events.js';
import type { ModelSpec } from '@lemming/runners/local/brief.js';
import { type ChatRequest, type Endpoint, type Message, ModelFault } from './chat.js';
import { toFault } from './faults.js';
import { Gauge } from './gauge.js';
import { streamOllama } from './ollama.js';
import { streamOpenAi } from './openai.js';
import { collect, type Reply } from './reply.js';
import { findTextCalls, withToolsAsText } from './text-calls.js';

export interface ModelOptions {
  readonly signal: AbortSignal;
  /** The pauses before each further try at a fault that may pass. */
  readonly retryMs?: readonly number[];
  /** How long the server may send nothing at all. */
  readonly silenceMs?: number;
  /** Called after each reply, and about once a second while one is being written. */
  readonly onUsage?: (usage: Usage, context: { used: number; window: number }) => void;
}

/** One model on one server. It hides how servers differ, and gives up an option once a server has refused it. */
export class Model {
  readonly gauge: Gauge;
  readonly usage = { input: 0, output: 0, cached: 0 };
  private readonly lacks = new Set<'no-tools' | 'no-thinking' | 'no-schema'>();

  constructor(
    private readonly endpoint: Endpoint,
    private readonly spec: ModelSpec,
    private readonly options: ModelOptions,
  ) {
    this.gauge = new Gauge(spec.window);
    if (!spec.nativeTools) this.lacks.add('no-tools');
  }

  get nativeTools(): boolean {
    return !this.lacks.has('no-tools');
  }

  /** Has calls written as text from now on, for a server that cannot parse this model's own. */
  dropNativeTools(): void {
    this.lacks.add('no-tools');
  }

  /** The tokens that a request would take. */
  size(request: ChatRequest): number {
    return this.gauge.size(this.shape(request));
  }

  /** Throws a `ModelFault`, unless it was aborted. A reply to a prompt that the server cut short is an overflow. */
  async chat(request: ChatRequest, onProse: (text: string) => void = () => {}): Promise<Reply> {
    const pauses = [...(this.options.retryMs ?? [1000, 4000, 15_000])];
    for (;;) {
      const sent = this.shape(request);
      let reply: Reply;
      try {
        reply = await this.stream(sent, onProse);
      } catch (error) {
        this.options.signal.throwIfAborted();
        const fault = toFault(error);
        if (fault.kind === 'overflow') this.gauge.overflowed(sent, fault.sizes);
        if (this.giveUpOption(fault, sent)) continue;
        const pause = fault.kind === 'passing' ? pauses.shift() : undefined;
        if (pause === undefined) throw fault;
        await sleep(pause, undefined, { signal: this.options.signal });
        continue;
      }
      if (reply.tokens && !this.gauge.counted(sent, reply.tokens.input)) {
        throw new ModelFault('overflow', `The server kept only ${reply.tokens.input} tokens of the prompt.`);
      }
      // A server that has mended a cut-off call reports it as a whole one.
      const spent = reply.calls.length > 0 && (reply.tokens?.output ?? 0) >= sent.maxTokens;
      return withTextCalls(spent ? { ...reply, end: 'cut' } : reply, request);
    }
  }

  private shape(request: ChatRequest): ChatRequest {
    const shaped = this.nativeTools ? request : withToolsAsText(request);
    const room = this.gauge.window - this.gauge.size(shaped) - 32;
    return {
      ...shaped,
      messages: joinUserTurns(shaped.messages),
      maxTokens: Math.max(Math.min(request.maxTokens, room), Math.min(request.maxTokens, 64)),
      think: this.lacks.has('no-thinking') ? undefined : request.think,
      schema: this.lacks.has('no-schema') ? undefined : request.schema,
    };
  }

  private giveUpOption({ kind }: ModelFault, sent: ChatRequest): boolean {
    const vague = kind === 'refused';
    if (sent.think !== undefined && (kind === 'no-thinking' || vague)) this.lacks.add('no-thinking');
    else if (sent.schema && (kind === 'no-schema' || vague)) this.lacks.add('no-schema');
    else if (sent.tools.length > 0 && (kind === 'no-tools' || kind === 'no-schema'))
      this.lacks.add('no-tools');
    else return false;
    return true;
  }

  private async stream(request: ChatRequest, onProse: (text: string) => void): Promise<Reply> {
    const { signal, silenceMs = 290_000, onUsage } = this.options;
    const over = new AbortController();
    const silent = new ModelFault('passing', `The server sent nothing for ${silenceMs / 1000} s.`);
    const timer = setTimeout(() => over.abort(silent), silenceMs);
    const watchedFetch: typeof fetch = async (url, init) => {
      const response = await fetch(url, { ...init, signal: AbortSignal.any([signal, over.signal]) });
      const watch = new TransformStream({
        transform(bytes, next) {
          timer.refresh();
          next.enqueue(bytes);
        },
      });
      return new Response(response.body?.pipeThrough(watch), response);
    };

    const guess = { input: this.gauge.size(request), output: 0, cached: 0 };
    const report = ({ input, output, cached }: typeof guess): Usage => {
      const { usage } = this;
      const total = {
        input: usage.input + input,
        output: usage.output + output,
        cached: usage.cached + cached,
      };
      onUsage?.(total, { used: input + output, window: this.gauge.window });
      return total;
    };
    let reportedAt = Date.now();
    try {
      const transport = this.spec.api === 'ollama' ? streamOllama : streamOpenAi;
      const reply = await collect(
        transport(this.endpoint, this.spec, request, watchedFetch),
        (prose, characters) => {
          if (prose) onProse(prose);
          guess.output = Math.ceil(characters / 4);
          if (Date.now() < reportedAt + 1000) return;
          reportedAt = Date.now();
          report(guess);
        },
      );
      Object.assign(this.usage, report(reply.tokens ?? guess));
      return reply;
    } catch (error) {
      throw over.signal.aborted ? silent : error;
    } finally {
      clearTimeout(timer);
      over.abort();
    }
  }
}

/** Some templates insist that the user and the assistant take turns. */
function joinUserTurns(messages: readonly Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role !== 'user' || message.role !== 'user') joined.push(message);
    else joined.splice(-1, 1, { role: 'user', content: `${last.content}\n\n${message.content}` });
  }
  return joined;
}

/** Reasoning counts only when the model said nothing else: there it may be weighing a call, not making it. */
function withTextCalls(reply: Reply, { tools }: ChatRequest): Reply {
  if (reply.calls.length > 0 || tools.length === 0) return reply;
  const names = tools.map(({ name }) => name);
  if (reply.text === '') return { ...reply, calls: findTextCalls(reply.reasoning, names).calls.slice(-1) };
  const { calls, prose } = findTextCalls(reply.text, names);
  return { ...reply, calls, text: prose };
}
