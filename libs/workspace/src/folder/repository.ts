import { existsSync, readdirSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { up } from 'empathic/find';
import { readText } from '@lemming/base/files.js';
import { hasCode, messageOf, Refusal } from '@lemming/base/refusal.js';
import { OUR_IDENTITY } from '../git/commit.js';
import { bytesOf, Git, joinFields, readable } from '../git/git.js';
import { ObjectReader } from '../git/object-reader.js';
import { readSettings } from './git-settings.js';

const OPERATIONS = {
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
};

export const refOf = (branch: string): string => `refs/heads/${branch}`;

/** The user's repository. Git runs here with its filters off too, since one may be a script that an agent edited. */
export class Repository {
  readonly git: Git;
  readonly objects: ObjectReader;
  readonly filters: readonly string[];
  readonly identity: typeof OUR_IDENTITY;
  readonly partial: boolean;

  private constructor(
    readonly root: string,
    readonly gitDir: string,
    /** Differs from `gitDir` in a linked worktree. */
    readonly commonDir: string,
    readonly settings: ReadonlyMap<string, string>,
    /** Where git reads settings from, or would if they were there. A setting can name a program to run. */
    readonly settingsFiles: readonly string[],
  ) {
    const keys = [...settings.keys()];
    this.filters = [...new Set(keys.flatMap((key) => /^filter\.(.+)\.\w+$/.exec(key)?.[1] ?? []))];
    this.partial = keys.some((key) => /^(remote\..+\.promisor|extensions\.partialclone)$/.test(key));
    const name = process.env.GIT_AUTHOR_NAME || settings.get('user.name');
    const email = process.env.GIT_AUTHOR_EMAIL || settings.get('user.email');
    this.identity = name && email ? { name, email } : OUR_IDENTITY;
    const filtersOff = this.filters.flatMap((filter) =>
      ['clean=', 'smudge=', 'process=', 'required=false'].map((setting) => `filter.${filter}.${setting}`),
    );
    this.git = new Git({
      gitDir,
      workTree: root,
      userSettings: true,
      config: [...filtersOff, 'submodule.recurse=false', 'core.fsync=committed', 'core.fsyncMethod=batch'],
      env: { GIT_COMMITTER_NAME: this.identity.name, GIT_COMMITTER_EMAIL: this.identity.email },
    });
    this.objects = new ObjectReader(this.git);
  }

  /**
   * The repository that `folder` belongs to. One that ignores the folder does not count. Only a `.git` marks one,
   * which no change can land: git's own search would also trust a folder whose files look like a bare repository.
   */
  static async find(folder: string): Promise<Repository | undefined> {
    const real = realpathSync(folder);
    const dotGit = up('.git', { cwd: real });
    if (!dotGit) return undefined;
    const root = dirname(dotGit);
    const git = new Git({ gitDir: dotGit, workTree: root, userSettings: true });
    const [places, settings, ignored] = await Promise.all([
      git.text(['rev-parse', '--show-object-format', '--absolute-git-dir', '--git-common-dir']),
      git.fields(['config', '--list', '--show-origin', '-z']),
      root === real
        ? []
        : git.fields(['check-ignore', '-z', '--stdin'], {
            input: joinFields([`./${bytesOf(relative(root, real))}`]),
            accept: [1],
          }),
    ]).catch((cause: unknown) => {
      if (!hasCode(cause, 'EGIT')) throw cause;
      const remedy = 'Mend or remove it; a linked worktree needs its main repository at the same path.';
      throw new Refusal('invalid', `Cannot use ${dotGit} (${messageOf(cause)}). ${remedy}`, { cause });
    });
    if (ignored.length > 0) return undefined;
    const [format, gitDir = '', commonDir = ''] = places.split('\n');
    if (format !== 'sha1') {
      throw new Refusal(
        'invalid',
        `${root} names its objects by ${format}, which is not supported. Use --in-place.`,
      );
    }
    const { values, files } = readSettings(root, settings.map(readable));
    return new Repository(root, gitDir, resolve(root, commonDir), values, files);
  }

  /** Undefined while HEAD is detached. */
  branch(): Promise<string | undefined> {
    return this.branchIn(this.gitDir);
  }

  /** The commit that a ref names now, if any. */
  async resolve(ref: string): Promise<string | undefined> {
    return (await this.objects.info(ref))?.hash;
  }

  async contains(tip: string, commit: string): Promise<boolean> {
    if (tip === commit) return true;
    return (
      (await this.git.run(['merge-base', '--is-ancestor', commit, tip], { accept: [1, 128] })).code === 0
    );
  }

  /** Such as `merge` or `rebase`, while one is under way. */
  openOperation(): string | undefined {
    return Object.entries(OPERATIONS).find(([mark]) => existsSync(join(this.gitDir, mark)))?.[1];
  }

  async isCheckedOut(branch: string): Promise<boolean> {
    const linked = join(this.commonDir, 'worktrees');
    const gitDirs = [
      ...(this.settings.get('core.bare') === 'true' ? [] : [this.commonDir]),
      ...(existsSync(linked) ? readdirSync(linked).map((name) => join(linked, name)) : []),
    ];
    return (await Promise.all(gitDirs.map((gitDir) => this.branchIn(gitDir)))).includes(branch);
  }

  private async branchIn(gitDir: string): Promise<string | undefined> {
    // With the reftable format, the file HEAD is only a placeholder.
    const head =
      this.settings.get('extensions.refstorage') === 'reftable'
        ? await this.git.with({ gitDir }).text(['symbolic-ref', '-q', 'HEAD'], { accept: [1] })
        : readText(join(gitDir, 'HEAD'));
    return /^(?:ref: )?refs\/heads\/(.+)/.exec(head ?? '')?.[1];
  }
}
