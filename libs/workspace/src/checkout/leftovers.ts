import { readdirSync, rmSync } from 'node:fs';
import {
  BYTECODE_FOLDERS,
  DEPENDENCY_FOLDERS,
  DEPENDENCY_MARKERS,
  KEPT_IF_IGNORED,
  patternFor,
} from '../dependencies.js';
import { fileIn, type Git, joinFields, readable } from '../git/git.js';

/** Removes all that the index does not list, ignored files too, except dependency folders and build caches. */
export async function removeLeftovers(git: Git, folder: string): Promise<void> {
  await git.run(['clean', '-ffdxq', ...(await keptFlags(git, folder))]);
}

/** Bytecode does not count, since Python makes it again by itself. */
export async function hasLeftovers(git: Git, folder: string): Promise<boolean> {
  const flags = [...(await keptFlags(git, folder)), ...BYTECODE_FOLDERS.map((name) => `--exclude=${name}`)];
  return (await git.run(['clean', '-ffdx', '--dry-run', ...flags], { cutAt: 0 })).cut;
}

async function keptFlags(git: Git, folder: string): Promise<string[]> {
  const { marked, doubtful } = survey(folder);
  const ignored =
    doubtful.length === 0
      ? []
      : await git.fields(['check-ignore', '--no-index', '-z', '--stdin'], {
          input: joinFields(doubtful.map((name) => `./${name}`)),
          accept: [1],
        });
  const kept = [
    ...DEPENDENCY_FOLDERS.map((name) => `**/${name}/`),
    ...[...marked, ...ignored.map((name) => name.slice(2))].map((name) => patternFor(readable(name))),
  ];
  return kept.map((pattern) => `--exclude=${pattern}`);
}

/** Finds what may be kept. It also removes each nested `.git`, which `git clean` passes over in a tracked folder. */
function survey(root: string): { marked: string[]; doubtful: string[] } {
  const marked: string[] = [];
  const doubtful: string[] = [];
  const among = (names: readonly string[], path: string): boolean =>
    names.some((name) => path.endsWith(name) && (path === name || path.at(-name.length - 1) === '/'));
  const pending = [''];
  for (let folder = pending.pop(); folder !== undefined; folder = pending.pop()) {
    const entries = readdirSync(fileIn(root, folder), { withFileTypes: true, encoding: 'latin1' });
    if (folder && entries.some(({ name }) => DEPENDENCY_MARKERS.includes(name))) {
      marked.push(folder.slice(0, -1));
      continue;
    }
    for (const entry of entries) {
      const path = folder + entry.name;
      if (entry.name === '.git') {
        if (folder) rmSync(fileIn(root, path), { recursive: true, force: true });
      } else if (entry.isDirectory() || entry.name.startsWith('.') || folder.endsWith('.yarn/')) {
        if (among(KEPT_IF_IGNORED, path)) doubtful.push(path);
        else if (entry.isDirectory() && !among(DEPENDENCY_FOLDERS, path)) pending.push(`${path}/`);
      }
    }
  }
  return { marked, doubtful };
}
