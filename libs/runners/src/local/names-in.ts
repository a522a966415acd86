import { readdirSync } from 'node:fs';
import { hasCode } from '@lemming/base/refusal.js';

/** The names in a folder, in order; none if there is no such folder. */
export function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder).sort();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP')) return [];
    throw error;
  }
}
