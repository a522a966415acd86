import * as z from 'zod';
import { oneLine } from '../clip.js';
import type { Reply } from './reply.js';
import { readJson } from './text-calls.js';

const TRIES = 3;

/** Says one thing to a model, with no tools on offer and its reply held to a JSON Schema. */
export type AskForJson = (words: string, schema: Record<string, unknown>) => Promise<Reply>;

/**
 * A value that fits `schema`, or undefined if the model gave none in a few tries. llama.cpp does not show a schema
 * to the model, skips parts of it and breaks on nested references. So it is inlined, spelled out and checked here.
 */
export async function askForValue<T>(
  ask: AskForJson,
  what: string,
  schema: z.ZodType<T>,
): Promise<T | undefined> {
  const { $schema: _, ...jsonSchema } = z.toJSONSchema(schema, { reused: 'inline', io: 'input' });
  let words = `${what} Reply with JSON only, fitting this schema:\n${JSON.stringify(jsonSchema)}`;
  for (let tries = 0; tries < TRIES; tries++) {
    const reply = await ask(words, jsonSchema);
    // LM Studio puts a thinking model's JSON in its reasoning.
    const parsed = schema.safeParse(reply.end === 'stop' ? jsonIn(reply.text || reply.reasoning) : undefined);
    if (parsed.success) return parsed.data;
    const problem = reply.end === 'stop' ? oneLine(z.prettifyError(parsed.error), 400) : 'It was too long.';
    words = `That does not fit the schema. ${problem} Reply with the corrected JSON only.`;
  }
  return undefined;
}

export function jsonIn(text: string): unknown {
  return readJson(
    text.slice(text.search(/[{[]/), Math.max(text.lastIndexOf('}'), text.lastIndexOf(']')) + 1),
  );
}
