import type { Readable } from 'node:stream';

/** Where a run's results go. Plain JSON, so that a resumed run keeps it. */
export type Target =
  /** A clean checkout: one commit a task on its current branch. */
  | { readonly mode: 'commits'; readonly branch: string }
  /** Uncommitted changes, or no repository: changes are applied to the files. */
  | { readonly mode: 'files'; readonly branch?: string }
  /** A branch of the run's own. The user's files are not touched. */
  | { readonly mode: 'branch'; readonly branch: string; readonly leavesOutChanges: boolean };

export interface FileChange {
  readonly path: string;
  readonly kind: 'added' | 'modified' | 'deleted';
}

/** One private commit on top of `base`. */
export interface Change {
  readonly base: string;
  readonly commit: string;
  readonly files: readonly FileChange[];
}

export interface Sealed extends Change {
  /** Paths whose changes were left out, since they never land. */
  readonly dropped: readonly string[];
  /** Paths to which the change adds a secret. Such a change must not land. */
  readonly leaks: readonly string[];
}

export interface Rebased extends Change {
  /** Paths that clashed. The commit holds them with conflict markers. */
  readonly conflicts: readonly string[];
}

export type Landing =
  /** `commit` is the one on the user's branch; absent where the change was applied to the files. */
  | { readonly kind: 'landed'; readonly commit?: string }
  /** The target is no longer the change's base. Take a new snapshot, rebase, check and try again. */
  | { readonly kind: 'moved' }
  /** HEAD left the branch, a merge is open, or the user's own edits are in the way. Nothing was touched. */
  | { readonly kind: 'held'; readonly reason: string };

/**
 * A project's code, as commits in a bare repository that we own. Commits are named by hash. Paths are relative
 * to the repository's root, unless a method says otherwise.
 */
export interface Workspace {
  readonly target: Target;
  /** The project's folder inside the repository; empty at the root. */
  readonly subfolder: string;
  /** Why a clean checkout gets its changes as files and not as commits. A run says so at its start. */
  readonly notice?: string;

  /** The target as it is now. The same hash for as long as it is unchanged. */
  snapshot(): Promise<string>;
  /** Why nothing can land or start now, if so: HEAD left the run's branch, or a merge or rebase is open. */
  hold(): Promise<string | undefined>;

  bundle(commit: string, have: readonly string[]): Promise<Readable | undefined>;
  /** Takes in a sandbox's bundle with object checks and a size limit, and keeps `commit` under `name`. */
  receive(name: string, commit: string, bundle: Readable): Promise<void>;

  /**
   * Turns saved work into a change without what never lands. `protect` globs are relative to the project.
   * Refuses (`too-large`) a change of absurd size.
   */
  seal(
    base: string,
    work: string,
    rules: { protect: readonly string[]; secrets: readonly string[] },
  ): Promise<Sealed>;
  rebase(change: Pick<Change, 'base' | 'commit'>, onto: string): Promise<Rebased>;
  /** Those of `paths` that hold conflict markers in `commit`. */
  conflicted(commit: string, paths: readonly string[]): Promise<string[]>;

  /**
   * Lands a change, one at a time per target over all processes, and keeps it under `key`. It is safe to repeat
   * after a crash at any point: a key lands once.
   */
  land(change: Change, landing: { key: string; message: string }): Promise<Landing>;
  /** Whether `key` has landed. It first finishes a landing that a crash cut short. */
  landed(key: string): Promise<Extract<Landing, { kind: 'landed' }> | undefined>;

  /**
   * Merges a run's branch, with its commits, into the target. `checked` is the branch's whole change, rebased
   * onto the target's snapshot. Safe to repeat, like `land`.
   */
  landBranch(branch: string, checked: Change, message: string): Promise<Landing>;

  /** A unified diff, cut at `maxBytes`. */
  diff(change: Pick<Change, 'base' | 'commit'>, maxBytes: number): Promise<{ patch: string; cut: boolean }>;
  /** Undoes a landed change on the target. Refuses, touching nothing, if later work is in the way. */
  revert(
    change: Pick<Change, 'base' | 'commit'>,
    landing: { key: string; message: string },
  ): Promise<{ commit?: string }>;

  /** Files of a commit by path relative to the project's folder; a missing one is left out. */
  readFiles(commit: string, paths: readonly string[]): Promise<Map<string, string>>;
  /** Every file of a commit under the project's folder, by path relative to it, with its content's hash. */
  listFiles(commit: string): Promise<ReadonlyMap<string, string>>;
  /** Two commits with the same files have the same tree. */
  treeOf(commit: string): Promise<string>;
  /** The change's commit with `paths` as they were in its base, and then with the text of `rewritten` files. */
  restore(
    change: Pick<Change, 'base' | 'commit'>,
    paths: readonly string[],
    rewritten?: ReadonlyMap<string, string>,
  ): Promise<string>;
  close(): Promise<void>;
}

export interface WorkspaceOptions {
  readonly folder: string;
  readonly tasksFile: string;
  /** The bare repository and landing records are kept here. */
  readonly sharedDir: string;
  /** Land on this branch, made from HEAD if it is new. */
  readonly branch?: string;
  /** Apply to the files even in a clean checkout. */
  readonly uncommitted?: boolean;
  /** The target of the run that is being resumed. */
  readonly target?: Target;
}

/** The half that runs inside the sandbox, on a checkout that an agent may have done anything to. */
export interface Checkout {
  /** Commits that need not be sent again. */
  have(): Promise<string[]>;
  /**
   * Makes the files and HEAD exactly `commit`. Dependency folders stay, and so does `.git/lemming-*`.
   * If it fails, `have` is empty, and a second try starts from nothing.
   */
  fill(commit: string, bundle: Readable | undefined): Promise<void>;
  /**
   * Whether there are files that the next fill removes. A setup that left some, such as a build, must run again
   * after that fill.
   */
  hasLeftovers(): Promise<boolean>;
  /**
   * Commits the files as they are without disturbing the agent's own use of git, and hands that to `send`.
   * It does not call `send` if the files are as they were at the fill, or at the last `send` that resolved.
   */
  save(send: (commit: string, bundle: Readable) => Promise<void>): Promise<void>;
}
