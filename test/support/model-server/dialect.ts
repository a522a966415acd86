import * as z from 'zod';

/** What every scripted answer reports. Input includes the cached tokens. */
export const TOKENS = { input: 1000, output: 50, cached: 300 };

export interface Conversation {
  readonly model: string;
  /** All text from the user's side. CLIs put notes of their own around the prompt. */
  readonly prompt: string;
  /** What the tools gave, oldest first. */
  readonly results: readonly string[];
  readonly tools: readonly string[];
  readonly stream: boolean;
  readonly body: unknown;
}

export type Answer = { text: string } | { tool: string; input: object | string };

export interface Dialect {
  readonly name: 'anthropic' | 'responses' | 'chat' | 'gemini';
  readonly path: RegExp;
  read(body: unknown, url: string): Conversation;
  write(answer: Answer, id: string, model: string): { whole: object; events: (object | string)[] };
}

/** A string, or a list of parts of which some have text. */
export const content = z
  .union([
    z.string(),
    z
      .array(z.object({ text: z.string().catch('') }))
      .transform((parts) => parts.map(({ text }) => text).join('\n')),
  ])
  .catch('');
