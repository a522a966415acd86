import type { ChatRequest } from './chat.js';

/** No server that an agent can use has less. */
const SMALLEST_WINDOW = 2048;

/**
 * Errs on the large side for prose and code. `Gauge` corrects it by what the server counts. Runs of one character
 * are cheap, and a result that is mostly padding must not look as if the server had dropped it.
 */
const roughTokens = (text: string): number =>
  Math.ceil(Buffer.byteLength(text.replaceAll(/(\D)\1{7}/g, '$1$1')) / 3);

function roughSize({ system, tools, messages }: Pick<ChatRequest, 'system' | 'tools' | 'messages'>): number {
  const texts = [
    system,
    ...tools.map(({ name, description, parameters }) => name + description + JSON.stringify(parameters)),
    ...messages.flatMap((message) => [
      message.content,
      ...(message.role === 'assistant' ? message.calls.map(({ name, args }) => name + args) : []),
    ]),
  ];
  return texts.reduce((sum, text) => sum + roughTokens(text) + 6, 0);
}

/** Knows how large a request is in the model's own tokens, and how large it may be. */
export class Gauge {
  private scale = 1;
  private last?: { request: ChatRequest; rough: number; counted: number };

  constructor(public window: number) {}

  size(request: Pick<ChatRequest, 'system' | 'tools' | 'messages'>): number {
    return Math.ceil(roughSize(request) * this.scale);
  }

  /** About how many characters make up a share of the window. */
  characters(share: number): number {
    return Math.floor((this.window * share * 3) / Math.max(this.scale, 1));
  }

  /** Learns from the server's count of a prompt. Returns false if the count shows that part of it was dropped. */
  counted(request: ChatRequest, counted: number): boolean {
    const rough = roughSize(request);
    const last = this.last?.request.system === request.system ? this.last : undefined;
    // A server that drops messages reports a prompt that has stopped growing, or is far too small.
    const added = last && startsWith(request, last.request) ? rough - last.rough : 0;
    const stalled = last && added > 200 && counted - last.counted < added * 0.15;
    const large = this.size(request) > SMALLEST_WINDOW && counted > SMALLEST_WINDOW / 2;
    if (large && (stalled || counted < rough * 0.35)) {
      this.shrink(Math.max(counted, last?.counted ?? 0));
      return false;
    }
    this.last = { request, rough, counted };
    if (counted > rough * 0.35) this.scale = Math.min(Math.max(counted / rough, 0.7), 3);
    return true;
  }

  /** Learns from a refusal, so that the next request is smaller even if the server gave no figures. */
  overflowed(request: ChatRequest, said: { window?: number; prompt?: number }): void {
    const window = Math.min(said.window ?? this.window, this.window);
    if (said.prompt) this.scale = Math.max(this.scale, said.prompt / roughSize(request));
    if (said.window) {
      this.window = window;
      this.scale = Math.max(this.scale, window / roughSize(request));
    } else {
      this.shrink(this.size(request));
    }
    this.last = undefined;
  }

  private shrink(to: number): void {
    if (to < SMALLEST_WINDOW) this.scale *= SMALLEST_WINDOW / Math.max(to, SMALLEST_WINDOW / 2);
    this.window = Math.min(this.window, Math.max(to, SMALLEST_WINDOW));
    this.last = undefined;
  }
}

function startsWith(request: ChatRequest, earlier: ChatRequest): boolean {
  return earlier.messages.every(({ content }, index) => request.messages[index]?.content.startsWith(content));
}
