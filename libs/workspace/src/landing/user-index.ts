import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readText } from '@lemming/base/files.js';
import { hasCode } from '@lemming/base/refusal.js';
import type { Repository } from '../folder/repository.js';
import type { Git } from '../git/git.js';
import { copyIndex, statOf } from '../git/layout.js';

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

  constructor(repository: Repository, id: string) {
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

  /** Moves the copy from one tree to the other. False if something that the user staged is in the way. */
  async advance(from: string, to: string): Promise<boolean> {
    copyIndex(this.file, this.draft);
    return (await this.git.run(['read-tree', '-m', '-i', from, to], { accept: [128] })).code === 0;
  }

  staged(tree: string): Promise<string[]> {
    return this.git.fields(['diff-index', '--cached', '--name-only', '-z', tree]);
  }

  commit(): void {
    renameSync(this.draft, this.file);
  }

  unlock(): void {
    this.removeDraft();
    if (this.isOurs()) rmSync(this.lockFile);
  }

  private removeDraft(): void {
    for (const file of [this.draft, `${this.draft}.lock`]) rmSync(file, { force: true });
  }
}
