import { readable } from '../git/git.js';
import type { ObjectReader } from '../git/object-reader.js';
import type { Store } from '../store/store.js';

const MAX_MARKED_FILE = 16 * 2 ** 20;

/** What `base` → `commit` changed, merged into `onto`. The tree holds clashes with conflict markers. */
export async function mergeOnto(
  store: Store,
  { base, commit }: { base: string; commit: string },
  onto: string,
): Promise<{ tree: string; conflicts: string[] }> {
  const [before, ours, theirs] = [
    await store.treeOf(base),
    await store.treeOf(onto),
    await store.treeOf(commit),
  ];
  if (ours === before) return { tree: theirs, conflicts: [] };
  if (theirs === before) return { tree: ours, conflicts: [] };
  // Before git 2.40 the merge base cannot be named, so three stand-in commits make it the only one there is.
  const parents = [store.commit({ tree: before, parents: [], message: 'Base' })];
  const sides = [ours, theirs].map((tree) => store.commit({ tree, parents, message: 'Side' }));
  const args = ['merge-tree', '--write-tree', '-z', '--name-only', '--no-messages', ...sides];
  const [tree, ...conflicts] = await store.git.fields(args, { accept: [1] });
  if (!tree) throw new Error(`git merge-tree gave no tree for ${commit} on ${onto}.`);
  return { tree, conflicts: conflicts.map(readable) };
}

export async function hasMarkers(objects: ObjectReader, commit: string, path: string): Promise<boolean> {
  const content = await objects.read(`${commit}:${path}`, 'blob', MAX_MARKED_FILE);
  return /^(<{7}|>{7})( |\r?$)/m.test(content?.toString('latin1') ?? '');
}
