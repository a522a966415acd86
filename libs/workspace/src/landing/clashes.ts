import { accessSync, constants, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { hashObject } from '../git/commit.js';
import { fileIn, foldersAbove, type Git, readable } from '../git/git.js';
import { statOf } from '../git/layout.js';
import type { Entry } from '../git/tree-diff.js';

const MAX_READ = 8 * 2 ** 20;

/**
 * The entries that cannot be applied in `root` without losing something of the user's, or without writing
 * through a link. One that is already applied is no clash, so a landing that was cut short can go on.
 */
export async function clashesIn(root: string, git: Git, entries: readonly Entry[]): Promise<Entry[]> {
  const leaving = new Set(entries.filter(({ after }) => !after).map(({ name }) => name));
  const stat = (name: string): Stats | undefined => statOf(fileIn(root, name));
  const emptied = (folder: string): boolean =>
    readdirSync(fileIn(root, folder), 'latin1')
      .map((name) => `${folder}/${name}`)
      .every((name) => (stat(name)?.isDirectory() ? emptied(name) : leaving.has(name)));
  const renamedFrom = new Map([...leaving].map((name) => [name.toLowerCase(), name]));

  async function fits({ name, before, after }: Entry): Promise<boolean> {
    const folders = ['', ...foldersAbove(name)];
    const gap = folders.findIndex((folder) => !stat(folder)?.isDirectory());
    if (!isWritable(fileIn(root, folders.at(gap < 0 ? -1 : gap - 1) ?? ''))) return false;
    const blocker = folders[gap];
    if (blocker !== undefined && stat(blocker)) return !after || (!before && leaving.has(blocker));
    const stats = blocker === undefined ? stat(name) : undefined;
    if (!stats) return !before || !after;
    if (stats.isDirectory()) return !after || (!before && emptied(name));
    // Where letter case is ignored, a file whose name only changes case seems to be in its own way.
    const twin = renamedFrom.get(name.toLowerCase());
    if (!before && twin !== undefined && stat(twin)?.ino === stats.ino) return true;
    return holdsOneOf(root, git, name, stats, [before?.hash, after?.hash]);
  }

  const clashes: Entry[] = [];
  for (const entry of entries) if (!(await fits(entry))) clashes.push(entry);
  return clashes;
}

async function holdsOneOf(
  root: string,
  git: Git,
  name: string,
  stats: Stats,
  blobs: readonly (string | undefined)[],
): Promise<boolean> {
  const file = fileIn(root, name);
  if (stats.isSymbolicLink()) return blobs.includes(hashObject('blob', readlinkSync(file, 'buffer')));
  if (!stats.isFile()) return false;
  if (stats.size <= MAX_READ && blobs.includes(hashObject('blob', readFileSync(file)))) return true;
  // It may differ only by what the user's git converts, such as line endings.
  return blobs.includes(await git.text(['hash-object', '--', readable(name)], { accept: [128] }));
}

function isWritable(folder: Buffer): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
