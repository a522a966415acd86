import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '@lemming/base/files.js';
import { hasCode, messageOf } from '@lemming/base/refusal.js';
import { refOf, type Repository } from '../folder/repository.js';
import { openBundle, unpack } from '../git/bundle.js';
import { NO_OBJECT } from '../git/commit.js';
import type { Store } from '../store/store.js';
import type { Intent } from './ledger.js';

export type Move = NonNullable<Intent['move']>;

/** Gives the user's repository the new commit and what it adds. */
export async function sendCommit(store: Store, repository: Repository, { from, to }: Move): Promise<void> {
  const bundle = await store.bundleWith({ commits: [to], shallow: [], prerequisites: from ? [from] : [] });
  await unpack(repository.git, await openBundle(bundle));
}

/** Moves the branch only if it is still where it was. Gives git's objection, if it has one. */
export async function moveBranch(
  repository: Repository,
  { branch, from, to }: Move,
): Promise<string | undefined> {
  try {
    await repository.git.run(['update-ref', '-m', 'lemming: landed', refOf(branch), to, from ?? NO_OBJECT]);
    return undefined;
  } catch (error) {
    if (hasCode(error, 'EGIT')) return messageOf(error);
    throw error;
  }
}

/** A `git update-ref` that died with us leaves locks that are empty or name our commit. */
export function clearRefLocks(repository: Repository, { branch, to }: Move): void {
  for (const file of [
    join(repository.commonDir, `${refOf(branch)}.lock`),
    join(repository.gitDir, 'HEAD.lock'),
  ]) {
    const text = readText(file);
    if (text !== undefined && to.startsWith(text.trim())) rmSync(file, { force: true });
  }
}
