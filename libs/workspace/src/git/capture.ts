import { DEPENDENCY_MARKERS, DEPENDENCY_PATTERNS } from '../dependencies.js';
import { hashObject } from './commit.js';
import { foldersAbove, type Git, joinFields } from './git.js';

const MAX_NESTING = 16;
const EMPTY_BLOB = hashObject('blob', Buffer.alloc(0));

export const IGNORE_FLAGS = ['--exclude-standard', ...DEPENDENCY_PATTERNS.map((glob) => `--exclude=${glob}`)];

/**
 * Brings the index up to date with the files, as `git add --all` would, and gives the names that changed.
 * Unlike that, it takes the files of a nested repository as plain files, and never runs git inside one.
 */
export async function capture(
  git: Git,
  ignoreFlags: readonly string[] = IGNORE_FLAGS,
  skip: (name: string) => boolean = () => false,
): Promise<string[]> {
  for (let depth = 0; ; depth++) {
    const listed = await git.fields(['ls-files', '-z', '-t', '--modified', '--others', ...ignoreFlags]);
    const tagged = (tag: string): string[] =>
      listed.filter((line) => line.startsWith(tag)).map((line) => line.slice(2));
    const untracked = withoutDependencies(tagged('?')).filter((name) => !skip(name));
    const nested = untracked.filter((name) => name.endsWith('/'));
    if (nested.length > 0 && depth < MAX_NESTING) {
      // Git looks inside any folder that its index has an entry in. The entry has no file, so it goes again below.
      const entries = nested.map((folder) => `100644 ${EMPTY_BLOB}\t${folder}.lemming-placeholder`);
      await git.run(['update-index', '-z', '--index-info'], { input: joinFields(entries) });
      continue;
    }
    // A file or link that took a folder's place replaces the folder's entries by itself.
    const added = new Set(untracked.filter((name) => !name.endsWith('/')));
    const changed = tagged('C').filter((name) => !foldersAbove(name).some((folder) => added.has(folder)));
    const names = [...changed, ...added];
    await addFiles(git, names);
    return names;
  }
}

/** Adds these files whether or not they are ignored, and removes those that are gone. */
export async function addFiles(git: Git, names: readonly string[]): Promise<void> {
  if (names.length === 0) return;
  await git.run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], {
    input: joinFields(names),
  });
}

export function withoutDependencies(untracked: readonly string[]): string[] {
  const marked = new Set(
    untracked.flatMap((name) =>
      DEPENDENCY_MARKERS.some((marker) => name.endsWith(`/${marker}`)) ? foldersAbove(name).slice(-1) : [],
    ),
  );
  if (marked.size === 0) return [...untracked];
  return untracked.filter((name) => !foldersAbove(name).some((folder) => marked.has(folder)));
}
