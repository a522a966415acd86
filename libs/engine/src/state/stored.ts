import { readJson } from '@lemming/base/files.js';
import { Refusal } from '@lemming/base/refusal.js';

/**
 * Reads a file that only this program writes, and only in one step. Its version is all that is checked, since
 * `status` reads these files and building their schemas would take a fifth of its time.
 */
export function readStored<T extends { version: 1 }>(path: string): T | undefined {
  const stored = readJson(path, { parse: (value) => value as { version?: unknown } });
  if (stored === undefined || stored.version === 1) return stored as T | undefined;
  throw new Refusal('unavailable', `${path} was written by a newer Lemming. Upgrade this one.`);
}
