import type { ObjectReader } from './object-reader.js';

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

export interface TreeDiff {
  /** Files only, by name. */
  readonly entries: readonly Entry[];
  /** The new side's trees that differ, its root included. */
  readonly trees: readonly string[];
}

export const MODE = {
  file: '100644',
  executable: '100755',
  link: '120000',
  submodule: '160000',
  tree: '40000',
} as const;

/** What a path counts against the limit besides its name. */
const PATH_COST = 100;
const MAX_TREE_BYTES = 64 * 2 ** 20;
const HASH_BYTES = 20;

/**
 * Undefined once the paths that differ take more than `limit` bytes. `git diff-tree` has no such limit: it gathers
 * them all before it prints one, and a few forged trees that repeat each other can name billions.
 */
export async function diffTrees(
  objects: ObjectReader,
  from: string,
  to: string,
  limit: number,
): Promise<TreeDiff | undefined> {
  const entries: Entry[] = [];
  const trees: string[] = [];
  const folders: { prefix: string; from?: string; to?: string }[] =
    from === to ? [] : [{ prefix: '', from, to }];
  let room = limit;
  for (let folder = folders.pop(); folder; folder = folders.pop()) {
    if (folder.to) trees.push(folder.to);
    const [old, now] = await Promise.all([readTree(objects, folder.from), readTree(objects, folder.to)]);
    for (const key of new Set([...old.keys(), ...now.keys()])) {
      const [name, before, after] = [folder.prefix + key, old.get(key), now.get(key)];
      if (before?.hash === after?.hash && before?.mode === after?.mode) continue;
      room -= name.length + PATH_COST;
      if (room < 0) return undefined;
      if (key.endsWith('/')) folders.push({ prefix: name, from: before?.hash, to: after?.hash });
      else entries.push({ name, before, after });
    }
  }
  return { entries: entries.sort((one, other) => (one.name < other.name ? -1 : 1)), trees };
}

/** A folder's name ends in a slash, so that it is never taken for a file of that name. */
async function readTree(objects: ObjectReader, hash: string | undefined): Promise<Map<string, Version>> {
  const items = new Map<string, Version>();
  if (hash === undefined) return items;
  const tree = await objects.read(hash, 'tree', MAX_TREE_BYTES);
  if (!tree || tree.length === MAX_TREE_BYTES) throw new Error(`The tree ${hash} is missing or too large.`);
  // Each item is "MODE NAME", a zero, and the hash as bytes.
  for (let at = 0; at < tree.length;) {
    const space = tree.indexOf(' ', at);
    const end = tree.indexOf(0, space);
    if (space < 0 || end < 0) throw new Error(`The tree ${hash} is damaged.`);
    const mode = modeOf(Number.parseInt(tree.toString('latin1', at, space), 8));
    at = end + 1 + HASH_BYTES;
    items.set(tree.toString('latin1', space + 1, end) + (mode === MODE.tree ? '/' : ''), {
      mode,
      hash: tree.toString('hex', end + 1, at),
    });
  }
  return items;
}

/** As git reads a mode: old trees hold other permissions, and an unknown type counts as a submodule. */
function modeOf(bits: number): string {
  const type = bits & 0o170000;
  if (type === 0o100000) return bits & 0o100 ? MODE.executable : MODE.file;
  return type === 0o40000 ? MODE.tree : type === 0o120000 ? MODE.link : MODE.submodule;
}
