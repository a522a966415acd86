import { Refusal } from '@lemming/base/refusal.js';

/** Refuses an edit that raced another. A field that `seen` leaves out is not compared, and null means none. */
export function assertUnchanged(what: string, current: object, seen: object = {}): void {
  const now = new Map<string, unknown>(Object.entries(current));
  const [changed] =
    Object.entries(seen).find(
      ([key, value]) => value !== undefined && JSON.stringify(now.get(key) ?? null) !== JSON.stringify(value),
    ) ?? [];
  if (changed === undefined) return;
  throw new Refusal(
    'conflict',
    `The ${changed} of ${what} was changed meanwhile. Load it again, then redo your edit.`,
  );
}
