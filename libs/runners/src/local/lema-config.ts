import { join } from 'node:path';
import * as z from 'zod';
import { readInside } from '@lemming/base/read-inside.js';
import { messageOf, Refusal } from '@lemming/base/refusal.js';

const word = <const T extends string>(...words: [T, ...T[]]) =>
  z.string().trim().toLowerCase().pipe(z.enum(words));
const name = z.string().trim().optional();
const count = z.coerce.number().int().positive().optional();
const flag = z.union([z.boolean(), z.string().trim().pipe(z.stringbool())]).optional();

export const effortChoiceSchema = word('low', 'medium', 'high', 'ultra', 'auto');

/** The keys of lema.config.json that mean something here. Others are passed over, as lema does. */
const lemaConfigSchema = z.object({
  baseUrl: z
    .string()
    .trim()
    .pipe(z.url({ protocol: /^https?$/ }))
    .optional(),
  model: name,
  embedModel: name,
  temperature: z.coerce.number().min(0).max(2).optional(),
  maxTokens: count,
  maxSteps: count,
  stateDir: z.string().trim().default('.lema'),
  effort: effortChoiceSchema.optional(),
  check: name,
  tools: z.object({ web: flag }).prefault({}),
  rules: z.object({ enabled: flag, reinject: flag, reinjectEvery: count }).prefault({}),
  context: z.object({ contextWindow: count }).prefault({}),
});

export type LemaConfig = z.output<typeof lemaConfigSchema>;

/** A project's file, so nothing in it grants power. A missing or empty file gives the defaults. */
export function readLemaConfig(folder: string | undefined): LemaConfig {
  if (folder === undefined) return lemaConfigSchema.parse({});
  const file = join(folder, 'lema.config.json');
  try {
    const text = readInside(folder, file, 64 * 1024)?.trim() || '{}';
    return lemaConfigSchema.parse(JSON.parse(text, (_, value: unknown) => unlessBlank(value)));
  } catch (cause) {
    const reason =
      cause instanceof z.ZodError
        ? cause.issues.map(({ path, message }) => `${path.join('.') || 'the file'}: ${message}`).join('; ')
        : messageOf(cause).replaceAll(/\s+/g, ' ');
    throw new Refusal('invalid', `Cannot read ${file} (${reason}). Mend or remove it.`, { cause });
  }
}

function unlessBlank(value: unknown): unknown {
  return value === null || (typeof value === 'string' && value.trim() === '') ? undefined : value;
}
