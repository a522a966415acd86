import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import pLimit from 'p-limit';
import {
  type CheckoutState,
  EMPTY_STATE,
  ourGitDir,
  readState,
  resetAgents,
  resetOurs,
  writeState,
} from './checkout/git-folders.js';
import { hasLeftovers, removeLeftovers } from './checkout/leftovers.js';
import { patternFor } from './dependencies.js';
import { bundleOf, openBundle, unpack } from './git/bundle.js';
import { addFiles, capture } from './git/capture.js';
import { OUR_IDENTITY, signature, writeCommit } from './git/commit.js';
import { fileIn, Git } from './git/git.js';
import { copyIndex, statOf } from './git/layout.js';
import type { Checkout } from './workspace.js';

type Send = Parameters<Checkout['save']>[0];

const REMEMBERED_COMMITS = 64;
/** Asking for everything again now and then is what keeps a checkout's objects from piling up. */
const FILLS_PER_OBJECT_STORE = 500;

export function openCheckout(folder: string): Checkout {
  const checkout = new GitCheckout(folder);
  const inTurn = pLimit(1);
  return {
    have: () => inTurn(() => checkout.have()),
    fill: (commit, bundle) => inTurn(() => checkout.fill(commit, bundle)),
    hasLeftovers: () => inTurn(() => checkout.hasLeftovers()),
    save: (send) => inTurn(() => checkout.save(send)),
  };
}

class GitCheckout {
  private readonly git: Git;
  private readonly index: string;
  /** Held in memory, because an agent may delete `.git`, and a tracked file may be an ignored one too. */
  private indexAtFill?: Buffer;

  constructor(private readonly folder: string) {
    this.git = new Git({ gitDir: ourGitDir(folder), workTree: folder });
    this.index = join(ourGitDir(folder), 'index');
  }

  have(): string[] {
    const state = readState(this.folder) ?? EMPTY_STATE;
    const usable =
      state.fills < FILLS_PER_OBJECT_STORE && existsSync(join(ourGitDir(this.folder), 'objects'));
    return usable ? [...state.commits] : [];
  }

  async fill(commit: string, stream: Readable | undefined): Promise<void> {
    const bundle = stream && (await openBundle(stream));
    const anew = bundle?.prerequisites.length === 0;
    const before = (anew ? undefined : readState(this.folder)) ?? EMPTY_STATE;
    resetOurs(this.folder, anew ? ['index'] : ['index', 'objects']);
    // If this fill fails or is cut short, the next one asks for everything.
    writeState(this.folder, EMPTY_STATE);
    const state: CheckoutState = {
      commits: [...new Set([commit, ...(bundle?.commits ?? []), ...before.commits])].slice(
        0,
        REMEMBERED_COMMITS,
      ),
      shallow: [...new Set([...(bundle?.shallow ?? []), ...before.shallow])],
      hidden: bundle?.hidden ?? before.hidden,
      fills: before.fills + 1,
      filled: commit,
    };
    const [unpacked, cleaned] = await Promise.allSettled([
      bundle && unpack(this.git, bundle),
      removeLeftovers(this.git, this.folder),
    ]);
    if (unpacked.status === 'rejected') throw unpacked.reason;
    try {
      if (cleaned.status === 'rejected') throw cleaned.reason;
      await this.checkOut(commit, state.hidden);
    } catch {
      await this.unlockFiles();
      rmSync(this.index, { recursive: true, force: true });
      await removeLeftovers(this.git, this.folder);
      await this.checkOut(commit, state.hidden);
    }
    resetAgents(this.folder, commit, state.shallow);
    this.indexAtFill = readFileSync(this.index);
    writeState(this.folder, state);
  }

  hasLeftovers(): Promise<boolean> {
    return hasLeftovers(this.git, this.folder);
  }

  async save(send: Send): Promise<void> {
    let state = readState(this.folder);
    if (state ? state.filled === undefined && !state.sent : this.isUnused()) return;
    let tree: string | undefined;
    try {
      if (!state || !statOf(this.index)) throw new Error('The checkout has lost its records.');
      tree = await this.treeOfFiles(state).catch(async () => {
        await this.unlockFiles();
        return this.treeOfFiles(state ?? EMPTY_STATE);
      });
    } catch {
      state = EMPTY_STATE;
      tree = await this.rescue();
    }
    if (tree === undefined || tree === state.sent?.tree) return;
    const parents = state.filled === undefined ? [] : [state.filled];
    const message = 'Work in progress';
    const by = signature(OUR_IDENTITY, new Date());
    const commit = writeCommit(ourGitDir(this.folder), { tree, parents, message, signature: by });
    const prerequisites = state.sent ? [...parents, state.sent.commit] : parents;
    const bundle = bundleOf(this.git, { commits: [commit], shallow: [], prerequisites });
    try {
      await send(commit, bundle);
    } finally {
      bundle.destroy();
    }
    if (statOf(ourGitDir(this.folder))) writeState(this.folder, { ...state, sent: { commit, tree } });
  }

  private async checkOut(commit: string, hidden: readonly string[]): Promise<void> {
    const patterns = ['/*', ...hidden.map((path) => `!${patternFor(path)}`)];
    writeFileSync(join(ourGitDir(this.folder), 'info/sparse-checkout'), `${patterns.join('\n')}\n`);
    const git = this.git.with({ config: ['core.sparseCheckout=true', 'checkout.workers=0'] });
    await git.run(['read-tree', '--reset', '-u', commit]);
  }

  /** Starts from the fill's index each time, so a file that the agent has since ignored is left out again. */
  private async treeOfFiles(state: CheckoutState): Promise<string | undefined> {
    const index = `${this.index}.save`;
    rmSync(`${index}.lock`, { force: true });
    copyIndex(this.index, index);
    const git = this.git.with({ index });
    const changed = await capture(git);
    return changed.length > 0 || state.sent ? git.text(['write-tree']) : undefined;
  }

  /** Our repository is gone or damaged. The files go into a new one, as a commit with no history. */
  private async rescue(): Promise<string> {
    await this.unlockFiles();
    resetOurs(this.folder, []);
    if (this.indexAtFill) {
      const index = `${this.index}.fill`;
      writeFileSync(index, this.indexAtFill);
      const tracked = await this.git.with({ index }).fields(['ls-files', '-z']);
      await addFiles(
        this.git,
        tracked.filter((name) => statOf(fileIn(this.folder, name))?.isDirectory() === false),
      );
    }
    await capture(this.git);
    return this.git.text(['write-tree']);
  }

  private isUnused(): boolean {
    return (
      !this.indexAtFill &&
      (!existsSync(this.folder) || readdirSync(this.folder).every((name) => name === '.git'))
    );
  }

  /** Agents and tools leave files that even their owner may not read or remove. `-R` follows no links. */
  private unlockFiles(): Promise<void> {
    return new Promise((resolve) => execFile('chmod', ['-R', 'u+rwX', this.folder], () => resolve()));
  }
}
