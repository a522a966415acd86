import type * as z from 'zod';

/** Undefined for text that is not JSON of this shape. */
export function parseJson<T>(text: string, schema: z.ZodType<T>): T | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** Most lines of plain output fail this, which spares them a parse. */
export function looksLikeObject(line: string): boolean {
  return line.startsWith('{');
}
