import { clip } from '../clip.js';
import { type ChatRequest, type Message, ModelFault } from '../model/chat.js';
import type { Model } from '../model/model.js';
import { summarise } from './summary.js';

/** Compaction aims well below the limit, so that it is rare. Each time costs the server its cache of the prompt. */
const AIM = 0.6;
const STUB = 240;

/** The messages of a conversation. Between compactions they are only ever added to. */
export class History {
  private list: Message[];

  constructor(
    earlier: readonly Message[],
    /** Never summarised or cut. */
    private readonly task: Message,
  ) {
    this.list = [...earlier, task];
  }

  get messages(): readonly Message[] {
    return [...this.list];
  }

  add(...messages: Message[]): void {
    this.list.push(...messages);
  }

  /** Some templates allow no user message straight after a tool's result, so there the words join the result. */
  tell(words: string): void {
    const last = this.list.at(-1);
    if (last?.role === 'tool') this.list.splice(-1, 1, { ...last, content: `${last.content}\n\n${words}` });
    else this.add({ role: 'user', content: words });
  }

  /** Whether the request leaves too little of the window for a reply. */
  isFull(model: Model, request: ChatRequest): boolean {
    return model.size(request) > budget(model, request);
  }

  /** Shortens old steps, then summarises them, and only then cuts into the newest. `facts` are what must stay exact. */
  async compact(model: Model, request: ChatRequest, facts: string): Promise<void> {
    const size = (messages: readonly Message[]): number => model.size({ ...request, messages });
    const most = budget(model, request);
    const fixed = size([this.task]);
    const aim = fixed + (most - fixed) * AIM;

    const pinned = this.list.indexOf(this.task);
    const steps = this.list.flatMap((message, index) =>
      index > pinned && message.role === 'assistant' ? index : [],
    );
    const recent = steps.find((index) => size([this.task, ...this.list.slice(index)]) <= (fixed + aim) / 2);
    const cut = recent ?? steps.at(-1) ?? pinned + 1;
    const [old, tail] = [this.list.slice(0, cut), this.list.slice(cut)];

    const stubs = old.map((message) =>
      message === this.task || message.role === 'user' ? message : shorten(message, STUB),
    );
    this.list = [...stubs, ...tail];
    if (size(this.list) > aim && old.length > 1) {
      const { content } = await summarise(model, old);
      const summary: Message = { role: 'user', content: `${content}\n${facts}`.trim() };
      this.list = steps.length > 0 ? [this.task, summary, ...tail] : [summary, this.task, ...tail];
    }
    for (
      let limit = model.gauge.characters(0.25);
      size(this.list) > most && limit >= STUB / 2;
      limit *= 0.7
    ) {
      this.list = this.list.map((message) =>
        message === this.task ? message : shorten(message, Math.floor(limit)),
      );
    }
    if (size(this.list) > most) {
      throw new ModelFault(
        'overflow',
        `The task does not fit the model's window of ${model.gauge.window} tokens.`,
      );
    }
  }
}

function budget({ gauge }: Model, { maxTokens }: ChatRequest): number {
  return gauge.window - Math.min(maxTokens, gauge.window / 4);
}

function shorten(message: Message, limit: number): Message {
  const content = clip(message.content, limit);
  if (message.role !== 'assistant') return { ...message, content };
  const calls = message.calls.map((call) => ({
    ...call,
    args: JSON.stringify(JSON.parse(call.args), (_, value: unknown) =>
      typeof value === 'string' ? clip(value, limit) : value,
    ),
  }));
  return { ...message, content, calls };
}
