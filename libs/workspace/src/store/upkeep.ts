import { copyFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { tryToLock } from '@lemming/base/lock.js';
import type { Git } from '../git/git.js';

export const storeIn = (sharedDir: string): string => join(sharedDir, 'repository.git');

/** Every commit whose parents were not copied. `git gc` trims `shallow`, which is why we keep our own list. */
export const BOUNDARIES = 'boundaries';

export const STORE_CONFIG = `bare = true
quotePath = false
bigFileThreshold = 16m
fsync = objects
fsyncMethod = batch
[merge]
directoryRenames = false
[gc]
packRefs = false
cruftPacks = true
pruneExpire = 30.days.ago
writeCommitGraph = false
[repack]
writeBitmaps = false
updateServerInfo = false
[pack]
threads = 1
windowMemory = 64m
`;

const MAX_PACKS = 50;
/** In one of the 256 folders, so about 8,000 in all. */
const MAX_LOOSE = 32;

/** Packs the repository once it has grown untidy, and drops what no ref has needed for a month. */
export async function tidy(git: Git): Promise<void> {
  const { gitDir } = git.place;
  const list = (folder: string): string[] =>
    existsSync(join(gitDir, 'objects', folder)) ? readdirSync(join(gitDir, 'objects', folder)) : [];
  const packs = list('pack').filter((name) => name.endsWith('.pack'));
  if (packs.length <= MAX_PACKS && list('17').length <= MAX_LOOSE) return;
  const lock = tryToLock(join(gitDir, 'tidy.lock'));
  if (!lock) return;
  try {
    if (existsSync(join(gitDir, BOUNDARIES))) copyFileSync(join(gitDir, BOUNDARIES), join(gitDir, 'shallow'));
    await git.run(['gc', '--quiet', '--force']);
  } finally {
    lock.release();
  }
}

/** Lets go of work that was saved before `time` and is not `wanted`. What has landed stays, for diff and revert. */
export function expireSavedWork(sharedDir: string, time: number, wanted: () => ReadonlySet<string>): void {
  const folder = join(storeIn(sharedDir), 'refs', 'saved');
  const old = (existsSync(folder) ? readdirSync(folder) : [])
    .map((name) => join(folder, name))
    .filter((file) => statSync(file).mtimeMs < time);
  const commits = old.length > 0 ? wanted() : undefined;
  for (const file of old) if (!commits?.has(readFileSync(file, 'utf8').trim())) rmSync(file, { force: true });
}
