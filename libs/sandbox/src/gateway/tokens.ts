import type { ModelNotice } from '@lemming/queue/job.js';
import { createParser } from 'eventsource-parser';
import * as z from 'zod';

type Tokens = NonNullable<ModelNotice['tokens']>;

const MAX_DOCUMENT = 8 * 1024 * 1024;

const count = z.int().nonnegative().optional().catch(undefined);
const details = z.object({ cached_tokens: count }).optional().catch(undefined);
const usageSchema = z.object({
  // Anthropic Messages and OpenAI Responses. Only Anthropic counts the cache apart from the input.
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
  input_tokens_details: details,
  // Chat Completions
  prompt_tokens: count,
  completion_tokens: count,
  prompt_tokens_details: details,
  // Gemini, which counts thinking apart from the answer.
  promptTokenCount: count,
  candidatesTokenCount: count,
  thoughtsTokenCount: count,
  cachedContentTokenCount: count,
});
const usage = usageSchema.optional().catch(undefined);
const holder = z.object({ usage }).optional().catch(undefined);
const documentSchema = z.object({ usage, usageMetadata: usage, message: holder, response: holder });

/** Reads the tokens that a model's answer reports, as it passes. Streams give running totals, so the last counts. */
export class TokenCounter {
  private readonly decoder = new TextDecoder();
  private readonly events = createParser({
    onEvent: ({ data }) => this.read(data),
    maxBufferSize: MAX_DOCUMENT,
  });
  private document = '';
  private seen?: z.output<typeof usageSchema>;

  constructor(private readonly isEventStream: boolean) {}

  push(chunk: Buffer): void {
    const text = this.decoder.decode(chunk, { stream: true });
    if (this.isEventStream) this.feed(text);
    else if (this.document.length < MAX_DOCUMENT) this.document += text;
  }

  end(): Tokens | undefined {
    if (this.isEventStream) this.feed('\n\n');
    else this.read(this.document);
    if (!this.seen) return undefined;
    const { cache_read_input_tokens: read, cache_creation_input_tokens: written, ...seen } = this.seen;
    return {
      input: sum(seen.input_tokens ?? seen.prompt_tokens ?? seen.promptTokenCount, read, written),
      output: sum(
        seen.output_tokens ?? seen.completion_tokens ?? seen.candidatesTokenCount,
        seen.thoughtsTokenCount,
      ),
      cached: sum(
        read ??
          (seen.input_tokens_details ?? seen.prompt_tokens_details)?.cached_tokens ??
          seen.cachedContentTokenCount,
      ),
    };
  }

  private feed(text: string): void {
    try {
      this.events.feed(text);
    } catch {
      this.events.reset(); // An event was over the limit. The next one may still hold the usage.
    }
  }

  private read(json: string): void {
    if (!json.includes('"usage')) return;
    try {
      // Gemini streams one JSON array unless it is asked for events.
      for (const item of [JSON.parse(json) as unknown].flat()) {
        const found = documentSchema.parse(item);
        const reported =
          found.usage ?? found.usageMetadata ?? found.message?.usage ?? found.response?.usage ?? {};
        const given = Object.entries(reported).filter(([, value]) => value !== undefined);
        if (given.length > 0) this.seen = { ...this.seen, ...Object.fromEntries(given) };
      }
    } catch {
      // What is not JSON reports no tokens.
    }
  }
}

function sum(...counts: (number | undefined)[]): number {
  return counts.reduce<number>((total, value) => total + (value ?? 0), 0);
}
