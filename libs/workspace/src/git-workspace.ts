import { posix } from 'node:path';
import type { Readable } from 'node:stream';
import { Refusal } from '@lemming/base/refusal.js';
import { entriesBetween, fileChanges, treeWith } from './changes/entries.js';
import { hasMarkers, mergeOnto } from './changes/merge.js';
import { leaksIn, limitSize, protection, sift } from './changes/seal.js';
import { holdOn } from './folder/target.js';
import { writeObject } from './git/commit.js';
import { bytesOf, readable } from './git/git.js';
import { type Entry, MODE } from './git/tree-diff.js';
import { Destination } from './landing/destination.js';
import type { Landed, Lander } from './landing/lander.js';
import type { Site } from './site.js';
import { someOf } from './some-of.js';
import { Listings } from './store/listings.js';
import { receive } from './store/receive.js';
import { tidy } from './store/upkeep.js';
import type { Change, Landing, Rebased, Sealed, Target, Workspace } from './workspace.js';

type Span = Pick<Change, 'base' | 'commit'>;
type Naming = { key: string; message: string };

const MAX_FILE_READ = 32 * 2 ** 20;
const REVERT_TRIES = 5;

export class GitWorkspace implements Workspace {
  readonly subfolder: string;
  private readonly destination: Destination;
  private readonly listings: Listings;
  private tidying?: Promise<void>;

  constructor(
    private readonly site: Site,
    lander: Lander,
    readonly target: Target,
    readonly notice?: string,
  ) {
    this.subfolder = site.subfolder;
    this.listings = new Listings(site.store.git);
    this.destination = new Destination(site, target, lander);
  }

  snapshot(): Promise<string> {
    return this.destination.snapshot();
  }

  hold(): Promise<string | undefined> {
    return holdOn(this.target, this.site.repository);
  }

  bundle(commit: string, have: readonly string[]): Promise<Readable | undefined> {
    return this.site.store.bundle(commit, have, this.site.leftOut.roadmaps);
  }

  async receive(name: string, commit: string, bundle: Readable): Promise<void> {
    await receive(this.site.store, commit, bundle);
    this.site.store.keep('saved', name, commit);
  }

  async seal(base: string, work: string, rules: Parameters<Workspace['seal']>[2]): Promise<Sealed> {
    const { store, leftOut } = this.site;
    const entries = await entriesBetween(store, base, work);
    const { kept, dropped } = sift(entries, leftOut, protection(rules.protect, this.subfolder));
    await limitSize(store.objects, kept);
    const { tree, parents } = await store.objects.commit(work);
    const asItIs = dropped.length === 0 && parents.join() === base;
    const commit = asItIs
      ? work
      : this.saveOn(base, dropped.length === 0 ? tree : await treeWith(store, base, kept));
    return {
      base,
      commit,
      files: fileChanges(kept),
      // A checkout never shows the roadmap, so its absence is not the agent's doing.
      dropped: fileChanges(dropped).flatMap(({ path, kind }) =>
        kind === 'deleted' && leftOut.isRoadmap(path) ? [] : path,
      ),
      leaks: await leaksIn(store.objects, kept, rules.secrets),
    };
  }

  async rebase(change: Span, onto: string): Promise<Rebased> {
    const { tree, conflicts } = await mergeOnto(this.site.store, change, onto);
    const commit = this.saveOn(onto, tree);
    return {
      base: onto,
      commit,
      files: fileChanges(await entriesBetween(this.site.store, onto, commit)),
      conflicts,
    };
  }

  async conflicted(commit: string, paths: readonly string[]): Promise<string[]> {
    const marked = await Promise.all(paths.map((path) => hasMarkers(this.site.store.objects, commit, path)));
    return paths.filter((_, at) => marked[at]);
  }

  async land(change: Span, { key, message }: Naming): Promise<Landing> {
    const landing = await this.destination.land(change, key, message);
    // An untidy store is only slower, and the next landing tries again.
    this.tidying ??= tidy(this.site.store.git)
      .catch(() => {})
      .finally(() => (this.tidying = undefined));
    return landing;
  }

  landed(key: string): Promise<Landed | undefined> {
    return this.destination.landed(key);
  }

  async landBranch(branch: string, checked: Change, message: string): Promise<Landing> {
    const tip = await this.destination.tipOf(branch);
    return this.destination.land(checked, `${branch} at ${tip}`, message, tip);
  }

  async diff({ base, commit }: Span, maxBytes: number): Promise<{ patch: string; cut: boolean }> {
    const args = ['diff-tree', '--patch', '--find-renames', '--end-of-options', base, commit];
    const { out, cut } = await this.site.store.git.run(args, { cutAt: maxBytes });
    return { patch: (cut ? out.subarray(0, out.lastIndexOf('\n') + 1) : out).toString(), cut };
  }

  async revert(change: Span, naming: Naming): Promise<{ commit?: string }> {
    let landing: Landing | undefined = await this.landed(naming.key);
    for (let tries = 0; landing?.kind !== 'landed'; tries++) {
      const hold = landing?.kind === 'held' ? landing.reason : await this.hold();
      if (hold) throw new Refusal('conflict', hold);
      if (tries === REVERT_TRIES)
        throw new Refusal('conflict', 'The files keep changing. Try again once they rest.');
      const undo = await this.rebase({ base: change.commit, commit: change.base }, await this.snapshot());
      if (undo.conflicts.length > 0) {
        const remedy = 'Revert that first, or undo this change by hand.';
        throw new Refusal('conflict', `Later work on ${someOf(undo.conflicts)} is in the way. ${remedy}`);
      }
      if (undo.files.length === 0)
        throw new Refusal(
          'conflict',
          'The change is not here. It was undone already, or is on another branch.',
        );
      landing = await this.land(undo, naming);
    }
    return landing.commit === undefined ? {} : { commit: landing.commit };
  }

  async readFiles(commit: string, paths: readonly string[]): Promise<Map<string, string>> {
    const files = new Map<string, string>();
    for (const path of paths) {
      const inRoot = posix.join(this.subfolder, path);
      if (/^\.\.?(\/|$)/.test(inRoot)) continue;
      const content = await this.site.store.objects.read(`${commit}:${inRoot}`, 'blob', MAX_FILE_READ);
      if (content) files.set(path, new TextDecoder().decode(content));
    }
    return files;
  }

  async listFiles(commit: string): Promise<ReadonlyMap<string, string>> {
    const folder = await this.site.store.objects.info(`${commit}:${this.subfolder}`);
    return folder?.type === 'tree' ? this.listings.of(folder.hash) : new Map();
  }

  treeOf(commit: string): Promise<string> {
    return this.site.store.treeOf(commit);
  }

  async restore(
    change: Span,
    paths: readonly string[],
    rewritten = new Map<string, string>(),
  ): Promise<string> {
    const { store } = this.site;
    const wanted = new Set(paths);
    const undone = (await entriesBetween(store, change.base, change.commit))
      .filter(({ name }) => wanted.has(readable(name)))
      .map(({ name, before }): Entry => ({ name, after: before }));
    const written = [...rewritten].map(([path, text]): Entry => {
      const hash = writeObject(store.gitDir, 'blob', Buffer.from(text));
      return { name: bytesOf(path), after: { mode: MODE.file, hash } };
    });
    return this.commitOn(change.base, await treeWith(store, change.commit, [...undone, ...written]));
  }

  async close(): Promise<void> {
    await Promise.all([this.tidying, this.site.store.objects.close(), this.site.repository?.objects.close()]);
  }

  private saveOn(base: string, tree: string): string {
    const commit = this.commitOn(base, tree);
    this.site.store.keep('saved', commit, commit);
    return commit;
  }

  private commitOn(base: string, tree: string): string {
    return this.site.store.commit({ tree, parents: [base], message: 'Work on the task so far' });
  }
}
