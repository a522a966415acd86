import { Refusal } from '@lemming/base/refusal.js';
import { FileSnapshots } from '../folder/file-snapshots.js';
import { refOf } from '../folder/repository.js';
import { holdOn } from '../folder/target.js';
import { signature } from '../git/commit.js';
import type { Site } from '../site.js';
import type { Change, Landing, Target } from '../workspace.js';
import type { Move } from './branch-move.js';
import type { Landed, Lander } from './lander.js';

/** A run's target: what it holds now, and how a change gets there. */
export class Destination {
  private readonly files: FileSnapshots;

  constructor(
    private readonly site: Site,
    private readonly target: Target,
    private readonly lander: Lander,
  ) {
    this.files = new FileSnapshots(site.store, site.root, site.repository, site.leftOut);
  }

  snapshot(): Promise<string> {
    const atOnce = this.target.mode !== 'files' && !this.lander.isUnsettled();
    return atOnce ? this.current() : this.lander.inTurn(() => this.current());
  }

  async landed(key: string): Promise<Landed | undefined> {
    return this.lander.find(key) ?? this.lander.inTurn(async () => this.lander.find(key));
  }

  /** With `merged`, that commit and its history come along. */
  land(
    change: Pick<Change, 'base' | 'commit'>,
    key: string,
    message: string,
    merged?: string,
  ): Promise<Landing> {
    const { store, repository } = this.site;
    return this.lander.inTurn(async () => {
      const earlier = this.lander.find(key);
      if (earlier) return earlier;
      const plan = { key, base: change.base, result: change.commit };
      const tree = await store.treeOf(change.commit);
      if (tree === (await store.treeOf(change.base))) return this.lander.land({ ...plan, files: false });
      const reason = await holdOn(this.target, repository);
      if (reason) return { kind: 'held', reason };
      if ((await this.current()) !== change.base) return { kind: 'moved' };
      const move = await this.moveFor(change.base, tree, message, merged);
      return this.lander.land({ ...plan, files: this.target.mode !== 'branch', move });
    });
  }

  /** The tip of one of the user's branches, copied into the store. */
  async tipOf(branch: string): Promise<string> {
    const { store, repository } = this.site;
    const tip = await repository?.resolve(refOf(branch));
    if (!repository || !tip) throw new Refusal('not-found', `The branch ${branch} is gone. Make it again.`);
    await store.fetch(repository, tip);
    return tip;
  }

  private async current(): Promise<string> {
    const { target, site } = this;
    if (target.mode === 'files') return this.files.take();
    const unborn = target.mode === 'commits' && !(await site.repository?.resolve(refOf(target.branch)));
    return unborn ? site.store.emptyCommit() : this.tipOf(target.branch);
  }

  private async moveFor(
    base: string,
    tree: string,
    message: string,
    merged?: string,
  ): Promise<Move | undefined> {
    const { store, repository } = this.site;
    if (this.target.mode === 'files' || !repository) return undefined;
    const from = base === store.emptyCommit() ? undefined : base;
    const { branch } = this.target;
    if (
      merged &&
      from &&
      (await store.treeOf(merged)) === tree &&
      (await repository.contains(merged, from))
    ) {
      return { branch, from, to: merged };
    }
    const parents = [from, merged].filter((parent) => parent !== undefined);
    const by = signature(repository.identity, new Date());
    return { branch, from, to: store.commit({ tree, parents, message, signature: by }) };
  }
}
