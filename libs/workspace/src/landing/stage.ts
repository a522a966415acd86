import {
  chmodSync,
  mkdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  type Stats,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '@lemming/base/refusal.js';
import { STAGE_PREFIX } from '../folder/left-out.js';
import { giveTo, otherOwner, type Owner } from '../folder/owner.js';
import { bytesOf, fileIn, foldersAbove, type Git, joinFields, readable } from '../git/git.js';
import { statOf } from '../git/layout.js';
import { type Entry, MODE } from '../git/tree-diff.js';

/** New files are written beside the user's and then renamed into place, so none is ever seen half written. */
export class Stage {
  readonly folder: string;
  private readonly files: string;

  constructor(
    private readonly root: string,
    private readonly subfolder: string,
    id: string,
  ) {
    this.folder = join(root, STAGE_PREFIX + id);
    this.files = join(this.folder, 'files');
  }

  exists(): boolean {
    return statOf(this.folder) !== undefined;
  }

  open(): void {
    this.remove();
    mkdirSync(this.folder);
    writeFileSync(join(this.folder, '.gitignore'), '*\n');
  }

  /** Writes the entries' new versions, which `git`'s index must hold. */
  async write(git: Git, entries: readonly Entry[]): Promise<void> {
    const names = entries.filter(({ after }) => after).map(({ name }) => name);
    if (names.length === 0) return;
    await git.run(['checkout-index', `--prefix=${this.files}/`, '-z', '--stdin'], {
      input: joinFields(names),
    });
  }

  apply(entries: readonly Entry[]): void {
    const owner = otherOwner(join(this.root, this.subfolder));
    for (const { name, after } of entries) if (!after) this.delete(name);
    for (const entry of entries) if (entry.after) this.put(entry, owner);
  }

  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }

  private stat(name: string): Stats | undefined {
    return statOf(fileIn(this.root, name));
  }

  private delete(name: string): void {
    const folders = foldersAbove(name);
    if (!folders.every((folder) => this.stat(folder)?.isDirectory())) return;
    if (this.stat(name)?.isDirectory() === false) unlinkSync(fileIn(this.root, name));
    try {
      for (const folder of folders.reverse()) {
        if (folder !== bytesOf(this.subfolder)) rmdirSync(fileIn(this.root, folder));
      }
    } catch (error) {
      if (!hasCode(error, 'ENOTEMPTY', 'EEXIST', 'EACCES', 'EBUSY')) throw error;
    }
  }

  private put({ name, before, after }: Entry, owner: Owner | undefined): void {
    for (const folder of foldersAbove(name)) {
      const stats = this.stat(folder);
      if (stats?.isDirectory()) continue;
      if (stats) throw new Error(`${readable(folder)} is in the way of ${readable(name)}.`);
      mkdirSync(fileIn(this.root, folder));
      giveTo(owner, fileIn(this.root, folder));
    }
    const [staged, old] = [fileIn(this.files, name), this.stat(name)];
    // Only empty folders are left in it by now.
    if (old?.isDirectory()) rmSync(fileIn(this.root, name), { recursive: true });
    if (old?.isFile() && statOf(staged)?.isFile()) {
      // Git knows only whether a file is executable. The rest of its permissions are the user's.
      const permissions = old.mode & 0o777;
      const executable = after?.mode === MODE.executable ? (permissions & 0o444) >> 2 : 0;
      chmodSync(staged, before?.mode === after?.mode ? permissions : (permissions & 0o666) | executable);
    }
    giveTo(owner, staged);
    renameSync(staged, fileIn(this.root, name));
  }
}
