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
