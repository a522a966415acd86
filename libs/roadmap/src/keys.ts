/** The names that versions of lemming-cli give to two of our keys. Both are read, and a file keeps the one it has. */
export const OLD_KEYS = { context: 'goal', progress: 'outcomes' } as const;

/** A key or keyword as the schema spells it: `Time-Limit` is `time_limit`. */
export function keyName(typed: string): string {
  return typed.trim().toLowerCase().replace(/[- ]/g, '_');
}
