import { statfsSync } from 'node:fs';
import { hasCode, messageOf } from '@lemming/base/refusal.js';

const LEAST_FREE_MB = 64;

/** Why nothing should start now, if a disk is nearly full. */
export function diskProblem(folders: readonly string[]): string | undefined {
  const full = folders.find((folder) => {
    const { bavail, bsize, blocks } = statfsSync(folder);
    return blocks > 0 && bavail * bsize < LEAST_FREE_MB * 2 ** 20;
  });
  return full && `The disk of ${full} has less than ${LEAST_FREE_MB} MB free. Free some space.`;
}

/** git only says so in words. */
export function isDiskFull(error: unknown): boolean {
  return hasCode(error, 'ENOSPC', 'EDQUOT') || /ENOSPC|No space left on device/.test(messageOf(error));
}
