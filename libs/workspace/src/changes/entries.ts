import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '@lemming/base/refusal.js';
import { NO_OBJECT } from '../git/commit.js';
import { type Git, joinFields, readable } from '../git/git.js';
import { diffTrees, type Entry } from '../git/tree-diff.js';
import type { Store } from '../store/store.js';
import type { FileChange } from '../workspace.js';

/** About 150,000 files. */
const MAX_LISTING = 24 * 2 ** 20;

export async function entriesBetween(store: Store, from: string, to: string): Promise<readonly Entry[]> {
  const diff = await diffTrees(store.objects, await store.treeOf(from), await store.treeOf(to), MAX_LISTING);
  if (diff) return diff.entries;
  throw new Refusal('too-large', 'The change has too many files. List generated ones in .gitignore.');
}

export function fileChanges(entries: readonly Entry[]): FileChange[] {
  return entries.map(({ name, before, after }) => ({
    path: readable(name),
    kind: before && after ? 'modified' : after ? 'added' : 'deleted',
  }));
}

/** Puts each entry's `after` into the index. Removals go first, so that a file can take a folder's place. */
export async function setEntries(git: Git, entries: readonly Entry[]): Promise<void> {
  const lines = [
    ...entries.flatMap(({ name, after }) => (after ? [] : `0 ${NO_OBJECT}\t${name}`)),
    ...entries.flatMap(({ name, after }) => (after ? `${after.mode} ${after.hash}\t${name}` : [])),
  ];
  await git.run(['update-index', '-z', '--index-info'], { input: joinFields(lines) });
}

/** The tree of `commit` with `entries` applied. */
export async function treeWith(store: Store, commit: string, entries: readonly Entry[]): Promise<string> {
  if (entries.length === 0) return store.treeOf(commit);
  // `git gc` removes a file of this name that a crash has left.
  const index = join(store.gitDir, 'objects', `tmp_index_${randomUUID()}`);
  const git = store.git.with({ index });
  try {
    await git.run(['read-tree', commit]);
    await setEntries(git, entries);
    return await git.text(['write-tree']);
  } finally {
    rmSync(index, { force: true });
  }
}
