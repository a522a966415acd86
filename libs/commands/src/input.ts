import type * as z from 'zod';
import { Refusal } from '@lemming/base/refusal.js';

export interface RawInput {
  /** From the path and the query, where everything is text. */
  readonly texts: readonly (readonly [key: string, value: string])[];
  readonly body: unknown;
}

export function parseInput(schema: z.ZodObject, { texts, body = {} }: RawInput): unknown {
  if (typeof body !== 'object' || body === null || Array.isArray(body)) {
    throw new Refusal('invalid', 'The body must be a JSON object.');
  }
  const fields = new Map<string, unknown>(Object.entries(body));
  for (const [key, text] of texts) {
    const field = Object.hasOwn(schema.shape, key) ? (schema.shape[key] as z.ZodType) : undefined;
    const type = field && bareType(field);
    fields.set(
      key,
      type === 'array' ? [fields.get(key) ?? [], text.split(',')].flat() : fromText(text, type),
    );
  }
  // Compiling a schema costs more than it saves for one use.
  const parsed = schema.safeParse(Object.fromEntries(fields), { jitless: true });
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues
    .slice(0, 5)
    .map(({ path, message }) => [path.join('.'), message].filter(Boolean).join(': '));
  throw new Refusal('invalid', `Bad input (${problems.join('; ').slice(0, 1000)}).`);
}

function bareType({ def }: z.ZodType): string {
  return 'innerType' in def ? bareType(def.innerType as z.ZodType) : def.type;
}

/** Text that does not fit stays text, for the schema to refuse. */
function fromText(text: string, type: string | undefined): unknown {
  if (type === 'number' && text.trim() !== '' && Number.isFinite(Number(text))) return Number(text);
  if (type === 'boolean' && (text === 'true' || text === 'false')) return text === 'true';
  return text;
}
