import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { withLock } from '@lemming/base/lock.js';
import { Refusal } from '@lemming/base/refusal.js';
import type { Repository } from '../folder/repository.js';
import { bundleOf, type Contents, packOf } from '../git/bundle.js';
import { EMPTY_TREE, isHash, type NewCommit, writeCommit, writeObject } from '../git/commit.js';
import { Git } from '../git/git.js';
import { HISTORY_DEPTH, recentHistory } from '../git/history.js';
import { layOutRepository } from '../git/layout.js';
import { ObjectReader } from '../git/object-reader.js';
import { smallPack } from '../git/small-pack.js';
import { BOUNDARIES, STORE_CONFIG, storeIn } from './upkeep.js';

/** `merge-tree --write-tree` and `cat-file -z` came with it. */
const OLDEST_GIT = [2, 38] as const;

/** A name of any length and alphabet, as one that is safe for a file or a ref. */
export const safeName = (name: string): string =>
  /^[a-z\d][a-z\d_-]{0,99}$/.test(name) ? name : createHash('sha1').update(name).digest('hex');

/**
 * The bare repository that we own. Its refs stay loose and are written as files: nothing on a task's path lists
 * them, so their number costs nothing, and no lock can go stale.
 */
export class Store {
  readonly git: Git;
  readonly objects: ObjectReader;

  private constructor(readonly gitDir: string) {
    this.git = new Git({ gitDir });
    this.objects = new ObjectReader(this.git);
  }

  static async open(sharedDir: string): Promise<Store> {
    const store = new Store(storeIn(sharedDir));
    const ready = (): boolean => existsSync(join(store.gitDir, 'HEAD'));
    if (ready()) return store;
    await requireRecentGit(store.git);
    await withLock(`${store.gitDir}.lock`, () => {
      if (ready()) return;
      const draft = `${store.gitDir}.new`;
      layOutRepository(draft, STORE_CONFIG);
      writeObject(draft, 'tree', Buffer.alloc(0));
      rmSync(store.gitDir, { recursive: true, force: true });
      renameSync(draft, store.gitDir);
    });
    return store;
  }

  commit(commit: NewCommit): string {
    return writeCommit(this.gitDir, commit);
  }

  /** Stands in for the tip of a branch that has no commit yet. */
  emptyCommit(): string {
    return this.commit({ tree: EMPTY_TREE, parents: [], message: 'Empty project' });
  }

  async treeOf(commit: string): Promise<string> {
    return (await this.objects.commit(commit)).tree;
  }

  keep(group: 'saved' | 'landed' | 'snapshots', name: string, commit: string): void {
    const file = join(this.gitDir, 'refs', group, safeName(name));
    const draft = join(this.gitDir, `ref-${process.pid}`);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(draft, `${commit}\n`, { flush: true });
    renameSync(draft, file);
  }

  /** Copies a commit and its recent history from the user's repository, which may lose them at any time. */
  async fetch(from: Repository, commit: string): Promise<void> {
    const has = async (hash: string): Promise<boolean> => (await this.objects.info(hash)) !== undefined;
    if (await has(commit)) return;
    // A partial clone would download the files of every older commit.
    const contents = await recentHistory(from.objects, commit, has, from.partial ? 1 : HISTORY_DEPTH);
    const boundaries = contents.shallow.map((hash) => `${hash}\n`).join('');
    if (boundaries)
      for (const name of [BOUNDARIES, 'shallow']) appendFileSync(join(this.gitDir, name), boundaries);
    // A pack appears whole or not at all, so a commit that is here always has its files.
    await this.git.run(['index-pack', '--stdin'], { input: packOf(from.git, contents) });
  }

  async bundle(
    commit: string,
    have: readonly string[],
    hidden: readonly string[],
  ): Promise<Readable | undefined> {
    if (have.includes(commit)) return undefined;
    const contents = await recentHistory(this.objects, commit, (hash) => have.includes(hash));
    // What a checkout held last is most like what it needs now, even where the two share no history.
    const last = have.slice(0, 1).filter(isHash);
    const known = last[0] && (await this.objects.info(last[0]))?.type === 'commit' ? last : [];
    const prerequisites = contents.prerequisites.length > 0 ? contents.prerequisites : known;
    return this.bundleWith({ ...contents, prerequisites, hidden });
  }

  async bundleWith(contents: Contents): Promise<Readable> {
    return bundleOf(this.git, contents, await smallPack(this.objects, contents));
  }
}

async function requireRecentGit(git: Git): Promise<void> {
  const version = await git.text(['version']);
  const [major = 0, minor = 0] = (version.match(/\d+/g) ?? []).map(Number);
  if (major > OLDEST_GIT[0] || (major === OLDEST_GIT[0] && minor >= OLDEST_GIT[1])) return;
  throw new Refusal('unavailable', `This is ${version}. Install git ${OLDEST_GIT.join('.')} or newer.`);
}
