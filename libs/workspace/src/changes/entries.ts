import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '@lemming/base/refusal.js';
import { NO_OBJECT } from '../git/commit.js';
import { type Git, joinFields, readable, splitFields } from '../git/git.js';
import type { Store } from '../store/store.js';
import type { FileChange } from '../workspace.js';

export interface Version {
  readonly mode: string;
  readonly hash: string;
}

/** One path that differs between two trees. */
export interface Entry {
  /** A byte string. */
  readonly name: string;
  readonly before?: Version;
  readonly after?: Version;
}

export const MODE = { file: '100644', executable: '100755', link: '120000', submodule: '160000' } as const;

/** About 150,000 files. A few forged trees that repeat each other can name billions. */
const MAX_LISTING = 24 * 2 ** 20;
const REMEMBERED_LISTINGS = 16;
const REMEMBERED_ENTRIES = 2000;

/** Compares trees. A change is looked at several times on its way, so the last few answers are kept. */
export class Differences {
  private readonly known = new Map<string, readonly Entry[]>();

  constructor(private readonly store: Store) {}

  async between(from: string, to: string): Promise<readonly Entry[]> {
    const trees = [await this.store.treeOf(from), await this.store.treeOf(to)];
    if (trees[0] === trees[1]) return [];
    const entries = this.known.get(trees.join()) ?? (await this.list(trees));
    if (entries.length <= REMEMBERED_ENTRIES) this.known.set(trees.join(), entries);
    for (const key of [...this.known.keys()].slice(0, -REMEMBERED_LISTINGS)) this.known.delete(key);
    return entries;
  }

  private async list(trees: readonly string[]): Promise<Entry[]> {
    const args = ['diff-tree', '-r', '-z', '--raw', '--no-renames', '--ignore-submodules=none', ...trees];
    const { out, cut } = await this.store.git.run(args, { cutAt: MAX_LISTING });
    if (cut)
      throw new Refusal('too-large', 'The change has too many files. List generated ones in .gitignore.');
    const fields = splitFields(out);
    const version = (mode = '', hash = NO_OBJECT): Version | undefined =>
      hash === NO_OBJECT ? undefined : { mode, hash };
    return Array.from({ length: fields.length / 2 }, (_, at) => {
      const [oldMode, newMode, oldHash, newHash] = (fields[at * 2] ?? '').slice(1).split(' ');
      return {
        name: fields[at * 2 + 1] ?? '',
        before: version(oldMode, oldHash),
        after: version(newMode, newHash),
      };
    });
  }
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
