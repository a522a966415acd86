import { distance } from 'fastest-levenshtein';

/** The names that versions of lemming-cli give to two of our keys. Both are read, and a file keeps the one it has. */
export const OLD_KEYS = { context: 'goal', progress: 'outcomes' } as const;

/** The settings that hold minutes. */
export const DURATIONS: ReadonlySet<string> = new Set([
  'time_limit',
  'idle_limit',
  'max_task_time',
  'max_run_time',
]);

/** A key or keyword as the schema spells it: `Time-Limit` is `time_limit`. */
export function keyName(typed: string): string {
  return typed.trim().toLowerCase().replace(/[- ]/g, '_');
}

/** Keys without which a run would go on with no cap, check or order. */
const GUARDING = /^(max_.*|.*_limit|checks?|protect|needs|config|tasks)$/;

/** The guarding key of `known` that an unknown key is one slip away from, or two for a long one. */
export function misspelt(key: string, known: object): string | undefined {
  return Object.keys(known).find(
    (name) => name[0] === key[0] && GUARDING.test(name) && distance(name, key) <= (name.length > 7 ? 2 : 1),
  );
}
