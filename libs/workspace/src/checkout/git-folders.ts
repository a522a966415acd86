import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEPENDENCY_PATTERNS } from '../dependencies.js';
import { isHash, OUR_IDENTITY } from '../git/commit.js';
import { BRANCH, copyIndex, layOutRepository, statOf } from '../git/layout.js';

/**
 * A checkout has two repositories. Ours, in `.git/lemming`, fills and saves it. The agent's, `.git` itself,
 * borrows our objects and is made anew by each fill, so nothing that an agent does with git matters to ours.
 */
export const ourGitDir = (folder: string): string => join(folder, '.git', 'lemming');

export interface CheckoutState {
  /** The commits whose objects are here, newest first. */
  readonly commits: readonly string[];
  readonly shallow: readonly string[];
  readonly hidden: readonly string[];
  /** Fills since the objects were last thrown away. */
  readonly fills: number;
  /** Absent while a fill is under way, when the files are nobody's work. */
  readonly filled?: string;
  readonly sent?: { readonly commit: string; readonly tree: string };
}

export const EMPTY_STATE: CheckoutState = { commits: [], shallow: [], hidden: [], fills: 0 };

/** Undefined if the checkout is new, or an agent destroyed the record. */
export function readState(folder: string): CheckoutState | undefined {
  try {
    const state = JSON.parse(readFileSync(join(ourGitDir(folder), 'state.json'), 'utf8')) as CheckoutState;
    return [...state.commits, ...state.shallow].every(isHash) && Array.isArray(state.hidden)
      ? state
      : undefined;
  } catch {
    return undefined;
  }
}

export function writeState(folder: string, state: CheckoutState): void {
  const file = join(ourGitDir(folder), 'state.json');
  writeFileSync(`${file}.new`, JSON.stringify(state));
  renameSync(`${file}.new`, file);
}

/** Leaves our repository with its own settings, no stale locks, and of its old content only `kept`. */
export function resetOurs(folder: string, kept: readonly string[]): void {
  for (const path of [join(folder, '.git'), ourGitDir(folder)]) {
    if (statOf(path)?.isDirectory() === false) rmSync(path);
    mkdirSync(path, { recursive: true });
  }
  empty(ourGitDir(folder), (name) => kept.includes(name));
  layOutRepository(ourGitDir(folder));
}

/** Names that start with `lemming` stay, so the sandbox can keep its own records beside ours. */
export function resetAgents(folder: string, commit: string, shallow: readonly string[]): void {
  const gitDir = join(folder, '.git');
  const lines = (items: readonly string[]): string => items.map((item) => `${item}\n`).join('');
  empty(gitDir, (name) => name.startsWith('lemming'));
  layOutRepository(
    gitDir,
    `[user]\nname = ${OUR_IDENTITY.name}\nemail = ${OUR_IDENTITY.email}\n[gc]\nauto = 0\n`,
  );
  // GitPython, which aider uses, cannot follow a relative path here.
  writeFileSync(join(gitDir, 'objects/info/alternates'), lines([join(ourGitDir(folder), 'objects')]));
  writeFileSync(join(gitDir, 'info/exclude'), lines(DEPENDENCY_PATTERNS));
  writeFileSync(join(gitDir, BRANCH), lines([commit]));
  if (shallow.length > 0) writeFileSync(join(gitDir, 'shallow'), lines(shallow));
  copyIndex(join(ourGitDir(folder), 'index'), join(gitDir, 'index'));
}

function empty(folder: string, keep: (name: string) => boolean): void {
  for (const name of readdirSync(folder)) {
    if (!keep(name)) rmSync(join(folder, name), { recursive: true, force: true });
  }
}
