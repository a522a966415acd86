import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { addFiles, capture } from '../git/capture.js';
import { fileIn, foldersAbove, type Git, joinFields, readable } from '../git/git.js';
import { stampOf, statOf } from '../git/layout.js';
import { safeName, type Store } from '../store/store.js';
import type { LeftOut } from './left-out.js';
import type { Repository } from './repository.js';

/** Private commits of the user's files, byte for byte. An index of our own makes all but the first one quick. */
export class FileSnapshots {
  private readonly git: Git;
  private readonly name: string;
  private readonly index: string;
  private readonly ignoreFlags: readonly string[];
  private last?: { readonly stamp: string; readonly head?: string; readonly commit: string };

  constructor(
    private readonly store: Store,
    private readonly root: string,
    private readonly repository: Repository | undefined,
    private readonly leftOut: LeftOut,
  ) {
    this.name = safeName([root, ...leftOut.roadmaps].join('\0'));
    this.index = join(store.gitDir, `index-${this.name}`);
    const globalIgnores = repository?.settings.get('core.excludesfile') ?? '~/.config/git/ignore';
    const trustsModes = repository?.settings.get('core.filemode') ?? 'true';
    const config = [
      `core.fileMode=${trustsModes}`,
      ...(process.env.HOME ? [`core.excludesFile=${globalIgnores}`] : []),
    ];
    this.git = store.git.with({ workTree: root, index: this.index, config });
    const localIgnores = repository ? [join(repository.commonDir, 'info/exclude')].filter(existsSync) : [];
    this.ignoreFlags = [...leftOut.ignoreFlags, ...localIgnores.map((file) => `--exclude-from=${file}`)];
  }

  /** The caller holds the project's lock. */
  async take(): Promise<string> {
    rmSync(`${this.index}.lock`, { force: true });
    const head = await this.repository?.resolve('HEAD');
    const changed = await capture(this.git, this.ignoreFlags, (name) =>
      this.leftOut.isRoadmap(readable(name)),
    );
    const sameHead = this.last !== undefined && this.last.head === head;
    if (sameHead && this.last?.stamp === stampOf(this.index)) return this.last.commit;
    if (!sameHead || changed.some((name) => name.endsWith('.gitignore'))) await this.followIgnores();
    const tree = await this.git.text(['write-tree']);
    if (this.repository && head) await this.store.fetch(this.repository, head);
    const commit =
      head && (await this.store.treeOf(head)) === tree
        ? head
        : this.store.commit({ tree, parents: head ? [head] : [], message: 'The files as they are' });
    this.store.keep('snapshots', this.name, commit);
    this.last = { stamp: stampOf(this.index), head, commit };
    return commit;
  }

  /** Of the files that ignore rules match, exactly those that the user's git tracks belong in a snapshot. */
  private async followIgnores(): Promise<void> {
    const ignored = ['ls-files', '-z', '--cached', '--ignored', ...this.ignoreFlags];
    const [ours, theirs = []] = await Promise.all([
      this.git.fields(ignored),
      this.repository?.git.fields(ignored),
    ]);
    const tracked = new Set(
      theirs.filter((name) => !this.leftOut.isRoadmap(readable(name)) && this.isFile(name)),
    );
    const stale = ours.filter((name) => !tracked.has(name));
    if (stale.length > 0) {
      await this.git.run(['update-index', '--force-remove', '-z', '--stdin'], { input: joinFields(stale) });
    }
    await addFiles(this.git, [...tracked]);
  }

  private isFile(name: string): boolean {
    const isFolder = (path: string): boolean | undefined => statOf(fileIn(this.root, path))?.isDirectory();
    return isFolder(name) === false && foldersAbove(name).every(isFolder);
  }
}
