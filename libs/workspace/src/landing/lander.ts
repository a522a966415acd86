import { join } from 'node:path';
import pLimit from 'p-limit';
import { withLock } from '@lemming/base/lock.js';
import { now } from '@lemming/base/time.js';
import { entriesBetween, setEntries } from '../changes/entries.js';
import { handBack } from '../folder/owner.js';
import { refOf, type Repository } from '../folder/repository.js';
import { holdOn } from '../folder/target.js';
import { type Git, readable } from '../git/git.js';
import type { Entry } from '../git/tree-diff.js';
import type { Site } from '../site.js';
import { someOf } from '../some-of.js';
import { safeName } from '../store/store.js';
import type { Landing } from '../workspace.js';
import { clearRefLocks, type Move, moveBranch, sendCommit } from './branch-move.js';
import { clashesIn } from './clashes.js';
import { type Intent, Ledger } from './ledger.js';
import { Stage } from './stage.js';
import { UserIndex } from './user-index.js';

export type Landed = Extract<Landing, { kind: 'landed' }>;
export type Plan = Omit<Intent, 'version' | 'at'>;

/**
 * Carries out landings. All that can fail for an ordinary reason comes first and touches nothing of the user's.
 * Then the intent is written, and every later step can be repeated: move the branch, the files, the index.
 */
export class Lander {
  private readonly queue = pLimit(1);
  private readonly ledger: Ledger;
  private readonly stage: Stage;
  private readonly index?: UserIndex;
  /** Our repository on the user's files, where no branch of theirs is involved. */
  private readonly ours: Git;

  constructor(private readonly site: Site) {
    const id = safeName(site.sharedDir).slice(0, 12);
    this.ledger = new Ledger(site.sharedDir);
    this.stage = new Stage(site.root, site.subfolder, id);
    this.index = site.repository && new UserIndex(site.repository, id);
    this.ours = site.store.git.with({ workTree: site.root, index: join(this.stage.folder, 'index') });
  }

  /** Runs `work` alone among all processes on this project, with no landing left half done. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    return this.queue(() =>
      withLock(join(this.site.sharedDir, 'landing.lock'), async () => {
        await this.settle();
        return work();
      }),
    );
  }

  find(key: string): Landed | undefined {
    const intent = this.ledger.find(key);
    return intent && landedAs(intent);
  }

  /** True during a landing, and after one that was cut short. */
  isUnsettled(): boolean {
    return this.ledger.hasOpen() || this.stage.exists() || (this.index?.isOurs() ?? false);
  }

  /** Only in turn. */
  async land(plan: Plan): Promise<Landing> {
    const intent: Intent = { version: 1, at: now(), ...plan };
    try {
      const entries = intent.files ? await entriesBetween(this.site.store, intent.base, intent.result) : [];
      const clashes = await this.clashes(intent, entries);
      if (clashes.length > 0) return inTheWay(clashes);
      const { repository, store } = this.site;
      if (repository && intent.move) await sendCommit(store, repository, intent.move);
      const refusal = await this.prepare(intent, entries);
      if (refusal) return refusal;
      store.keep('landed', intent.key, intent.result);
      this.ledger.begin(intent);
      if (repository && intent.move) {
        const objection = await moveBranch(repository, intent.move);
        if (objection !== undefined) return await this.giveUp(repository, intent.move, objection);
      }
      await this.finish(intent, entries);
      return landedAs(intent);
    } finally {
      this.cleanUp(intent.at);
    }
  }

  /** Finishes a landing that was cut short, or forgets it if it had not taken effect and no longer can. */
  private async settle(): Promise<void> {
    if (!this.isUnsettled()) return;
    const intent = this.ledger.open();
    try {
      if (!intent) return;
      const state = intent.move ? await this.resumeMove(intent, intent.move) : 'current';
      if (state === 'lost') return this.ledger.abandon();
      const due = intent.files && state === 'current';
      const entries = due ? await entriesBetween(this.site.store, intent.base, intent.result) : [];
      await this.finish(intent, (await this.prepare(intent, entries)) ? [] : entries);
    } finally {
      this.cleanUp(intent?.at ?? 0);
    }
  }

  /** `overtaken`: the commit is on the branch, but the user has gone on, and their files are theirs to keep. */
  private async resumeMove(intent: Intent, move: Move): Promise<'lost' | 'current' | 'overtaken'> {
    const { repository, store } = this.site;
    if (!repository) return 'lost';
    clearRefLocks(repository, move);
    const tip = (): Promise<string | undefined> => repository.resolve(refOf(move.branch));
    const here = !intent.files || !(await holdOn({ mode: 'commits', branch: move.branch }, repository));
    if (here && (await tip()) === move.from) {
      // Going on is safer than giving up: a git that outlived the crash may be about to move the branch.
      const entries = intent.files ? await entriesBetween(store, intent.base, intent.result) : [];
      if ((await this.clashes(intent, entries)).length === 0) await moveBranch(repository, move);
    }
    const current = await tip();
    if (!current || !(await repository.contains(current, move.to))) return 'lost';
    return here && current === move.to ? 'current' : 'overtaken';
  }

  private async prepare({ move }: Intent, entries: readonly Entry[]): Promise<Landing | undefined> {
    if (entries.length === 0) return undefined;
    this.stage.open();
    const { index } = this;
    if (!move || !index) {
      await setEntries(this.ours, entries);
      await this.stage.write(this.ours, entries);
      return undefined;
    }
    if (!(await index.lock()))
      return held(`${index.lockFile} exists. If no git is running there, delete it.`);
    const hold = await holdOn({ mode: 'commits', branch: move.branch }, this.site.repository);
    if (hold) return held(hold);
    const clashes = await index.advance(move, entries);
    if (clashes.length > 0) return inTheWay(clashes);
    await this.stage.write(index.git, entries);
    return undefined;
  }

  private async finish(intent: Intent, entries: readonly Entry[]): Promise<void> {
    if (entries.length > 0) {
      // A file that the user has edited since the first look stays as they left it.
      const clashes = new Set(await this.clashes(intent, entries));
      this.stage.apply(entries.filter((entry) => !clashes.has(entry)));
      if (intent.move) this.index?.commit();
    }
    this.cleanUp(intent.at);
    this.ledger.finish(intent.key);
  }

  private async giveUp(repository: Repository, move: Move, objection: string): Promise<Landing> {
    this.ledger.abandon();
    return (await repository.resolve(refOf(move.branch))) === move.from ? held(objection) : { kind: 'moved' };
  }

  private clashes({ move }: Intent, entries: readonly Entry[]): Promise<Entry[]> {
    return clashesIn(this.site.root, (move && this.site.repository?.git) ?? this.ours, entries);
  }

  private cleanUp(since: number): void {
    this.index?.unlock();
    if (this.site.repository) handBack(this.site.repository, since * 1000);
    this.stage.remove();
  }
}

const held = (reason: string): Landing => ({ kind: 'held', reason });

const landedAs = ({ move }: Intent): Landed =>
  move ? { kind: 'landed', commit: move.to } : { kind: 'landed' };

function inTheWay(clashes: readonly Entry[]): Landing {
  return held(
    `Your own version of ${someOf(clashes.map(({ name }) => readable(name)))} is in the way. Commit, stash or move it.`,
  );
}
