import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readText } from '@lemming/base/files.js';
import { hasCode } from '@lemming/base/refusal.js';
import { setEntries } from '../changes/entries.js';
import type { Repository } from '../folder/repository.js';
import { EMPTY_TREE, NO_OBJECT } from '../git/commit.js';
import { foldersAbove, type Git } from '../git/git.js';
import { copyIndex, stampOf, statOf } from '../git/layout.js';
import type { Entry } from '../git/tree-diff.js';
import type { Move } from './branch-move.js';

const LOCK_TRIES = 40;
const LOCK_PAUSE_MS = 50;

/**
 * The user's index during a landing. We take git's lock on it ourselves and write our name there, so the
 * user's git waits for the whole landing, and a lock that our crash leaves can be told from anybody else's.
 */
export class UserIndex {
  readonly lockFile: string;
  /** Works on a copy, which `commit` puts in the index's place. */
  readonly git: Git;
  private readonly file: string;
  private readonly draft: string;
  private readonly mark: string;
  /** The commit that the copy holds, if it holds nothing else. */
  private matches?: string;
  /** The index as we last left it with nothing staged, which saves the next landing a look. */
  private unstaged?: string;

  constructor(
    private readonly repository: Repository,
    id: string,
  ) {
    this.file = join(repository.gitDir, 'index');
    this.lockFile = `${this.file}.lock`;
    this.draft = `${this.file}.lemming-${id}`;
    this.mark = `Lemming (${id}) is landing a change. If it crashed, its next run finishes that.\n`;
    this.git = repository.git.with({ index: this.draft });
  }

  isOurs(): boolean {
    return statOf(this.lockFile)?.size === this.mark.length && readText(this.lockFile) === this.mark;
  }

  /** Editors run git all the time, so a lock that is taken is waited for. */
  async lock(): Promise<boolean> {
    this.removeDraft();
    for (let tries = 0; !this.isOurs(); tries++) {
      if (tries === LOCK_TRIES) return false;
      try {
        writeFileSync(this.lockFile, this.mark, { flag: 'wx' });
      } catch (error) {
        if (!hasCode(error, 'EEXIST')) throw error;
        await sleep(LOCK_PAUSE_MS);
      }
    }
    return true;
  }

  /**
   * Puts a move's entries into the copy, unless what the user has staged is in the way: then it gives those
   * entries. `read-tree -m` would do both, but takes time for every file in the repository.
   */
  async advance({ from = EMPTY_TREE, to }: Move, entries: readonly Entry[]): Promise<Entry[]> {
    copyIndex(this.file, this.draft);
    const [staged] = await Promise.all([
      this.unstaged === this.stamp(from) ? new Map<string, string>() : this.staged(from),
      setEntries(this.git, entries),
    ]);
    this.matches = staged.size === 0 ? to : undefined;
    const present = new Set([...staged].flatMap(([name, hash]) => (hash === NO_OBJECT ? [] : name)));
    const folders = new Set([...present].flatMap(foldersAbove));
    // One that is staged just as it lands is no clash, so a landing that was cut short can go on.
    return entries.filter(({ name, after }) =>
      staged.has(name)
        ? staged.get(name) !== (after?.hash ?? NO_OBJECT)
        : after && (folders.has(name) || foldersAbove(name).some((folder) => present.has(folder))),
    );
  }

  commit(): void {
    renameSync(this.draft, this.file);
    this.unstaged = this.matches && this.stamp(this.matches);
  }

  unlock(): void {
    this.removeDraft();
    if (this.isOurs()) rmSync(this.lockFile);
  }

  /** The index's hash for each name in which it differs from `commit`. */
  private async staged(commit: string): Promise<Map<string, string>> {
    const fields = await this.repository.git.fields([
      'diff-index',
      '--cached',
      '--raw',
      '-z',
      '--no-renames',
      commit,
    ]);
    return new Map(
      fields.flatMap((name, at) =>
        at % 2 === 1 ? [[name, fields[at - 1]?.split(' ')[3] ?? ''] as const] : [],
      ),
    );
  }

  private stamp(commit: string): string {
    return `${commit} ${stampOf(this.file)}`;
  }

  private removeDraft(): void {
    for (const file of [this.draft, `${this.draft}.lock`]) rmSync(file, { force: true });
  }
}
