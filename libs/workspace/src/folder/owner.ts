import { lchownSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '@lemming/base/refusal.js';
import { statOf } from '../git/layout.js';
import type { Repository } from './repository.js';

export interface Owner {
  readonly uid: number;
  readonly gid: number;
}

/** Some file systems keep times to the second or worse. */
const CLOCK_SLACK_MS = 2000;

/** Whom to give what we write in `folder`. Undefined unless we are root and it is somebody else's. */
export function otherOwner(folder: string): Owner | undefined {
  if (process.getuid?.() !== 0) return undefined;
  const { uid, gid } = statSync(folder);
  return uid === 0 ? undefined : { uid, gid };
}

export function giveTo(owner: Owner | undefined, path: string | Buffer): void {
  try {
    if (owner) lchownSync(path, owner.uid, owner.gid);
  } catch (error) {
    // Git removed it meanwhile, or the mount decides owners by itself.
    if (!hasCode(error, 'ENOENT', 'EPERM', 'EINVAL', 'ENOTSUP')) throw error;
  }
}

/**
 * Gives the repository's owner what git has written there as root since `since`. Running git as that owner
 * would not do: the owner may be unable to reach the folder by the path that we have for it.
 */
export function handBack(repository: Repository, since: number): void {
  const owner = otherOwner(repository.commonDir);
  if (!owner) return;
  const visit = (folder: string, enter: (name: string) => boolean): void => {
    const stats = statOf(folder);
    if (!stats?.isDirectory()) return;
    const touched = stats.mtimeMs >= since - CLOCK_SLACK_MS;
    if (!touched && /objects\/\w\w$/.test(folder)) return;
    for (const entry of readdirSync(folder, { withFileTypes: true })) {
      const path = join(folder, entry.name);
      if (touched && statOf(path)?.uid === 0) giveTo(owner, path);
      if (entry.isDirectory() && enter(entry.name)) visit(path, () => true);
    }
  };
  for (const gitDir of new Set([repository.commonDir, repository.gitDir])) {
    visit(gitDir, (name) => ['objects', 'refs', 'logs', 'reftable'].includes(name));
  }
}

export async function handingBack<T>(repository: Repository, work: () => Promise<T>): Promise<T> {
  const since = Date.now();
  try {
    return await work();
  } finally {
    handBack(repository, since);
  }
}
