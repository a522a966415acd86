import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '@lemming/base/refusal.js';
import { withoutDependencies } from '../git/capture.js';
import { NO_OBJECT } from '../git/commit.js';
import { readable } from '../git/git.js';
import type { Target, WorkspaceOptions } from '../workspace.js';
import type { LeftOut } from './left-out.js';
import { handingBack } from './owner.js';
import { refOf, type Repository } from './repository.js';

export async function chooseTarget(
  repository: Repository | undefined,
  leftOut: LeftOut,
  options: WorkspaceOptions,
): Promise<{ target: Target; notice?: string }> {
  const wanted = options.target?.branch ?? options.branch;
  if (!repository) {
    if (wanted === undefined || options.target?.mode === 'files') return { target: { mode: 'files' } };
    throw new Refusal(
      'invalid',
      `${options.folder} has no repository for the branch ${wanted}. Run git init and commit.`,
    );
  }
  if (options.target) return { target: options.target };
  const branch = await repository.branch();
  const files: Target = branch === undefined ? { mode: 'files' } : { mode: 'files', branch };
  if (wanted === undefined && options.uncommitted) return { target: files };
  const [dirty, obstacle] = await Promise.all([isDirty(repository, leftOut), obstacleToCommits(repository)]);
  if (wanted !== undefined) {
    if (obstacle) {
      const remedy = 'Use lemming run or exec without --branch: changes then go to the files.';
      throw new Refusal('invalid', `Work cannot land on a branch here, because ${obstacle}. ${remedy}`);
    }
    if (wanted === branch) return { target: { mode: 'commits', branch } };
    await makeBranch(repository, wanted);
    return { target: { mode: 'branch', branch: wanted, leavesOutChanges: dirty } };
  }
  const why = obstacle ?? (branch === undefined ? 'HEAD is detached' : undefined);
  if (why) return { target: files, notice: `Changes are not committed, because ${why}.` };
  return { target: dirty || branch === undefined ? files : { mode: 'commits', branch } };
}

/** Why nothing can land on the target now, with the remedy. */
export async function holdOn(
  target: Target,
  repository: Repository | undefined,
): Promise<string | undefined> {
  if (!repository) return undefined;
  const { mode, branch } = target;
  if (mode === 'branch') {
    if (await repository.isCheckedOut(branch))
      return `The branch ${branch} is checked out. Switch away from it.`;
    return (await repository.resolve(refOf(branch)))
      ? undefined
      : `The branch ${branch} is gone. Make it again.`;
  }
  const operation = repository.openOperation();
  if (operation) return `A ${operation} is open in ${repository.root}. Finish or abort it.`;
  if ((await repository.branch()) === branch) return undefined;
  return branch === undefined
    ? 'The run began on a detached HEAD, and a branch is checked out now. Go back, or start a new run.'
    : `HEAD has left the branch ${branch}. Switch back to it.`;
}

async function isDirty({ git }: Repository, leftOut: LeftOut): Promise<boolean> {
  const [tracked, untracked] = await Promise.all([
    // To judge a submodule, git would run inside it under that repository's settings.
    git.fields(['status', '--porcelain', '-z', '--no-renames', '-uno', '--ignore-submodules=dirty']),
    git.fields(['ls-files', '-z', '--others', ...leftOut.ignoreFlags]),
  ]);
  const names = [...tracked.map((line) => line.slice(3)), ...withoutDependencies(untracked)];
  return names.some((name) => !leftOut.isOurs(readable(name)));
}

/** In these repositories a commit does not hold the files that the user works with. */
async function obstacleToCommits({ git, root, filters, settings }: Repository): Promise<string | undefined> {
  if (settings.get('core.sparsecheckout') === 'true') return 'the checkout is sparse';
  const [entries, filtered] = await Promise.all([
    git.fields(['ls-files', '-z', '--stage']),
    filters.length === 0
      ? []
      : git.fields(['ls-files', '-z', ':(exclude,attr:!filter)', ':(exclude,attr:-filter)']),
  ]);
  const submodule = entries
    .filter((entry) => entry.startsWith('160000'))
    .map((entry) => readable(entry.slice(entry.indexOf('\t') + 1)))
    .find((path) => existsSync(join(root, path, '.git')));
  if (submodule) return `${submodule} is a submodule`;
  return filtered[0] && `${readable(filtered[0])} goes through a git filter such as LFS`;
}

async function makeBranch(repository: Repository, branch: string): Promise<void> {
  const { code } = await repository.git.run(['check-ref-format', refOf(branch)], { accept: [1] });
  if (code !== 0 || branch.startsWith('-') || branch === 'HEAD') {
    throw new Refusal(
      'invalid',
      `${JSON.stringify(branch)} cannot be the name of a git branch. Choose another.`,
    );
  }
  if (await repository.isCheckedOut(branch)) {
    throw new Refusal(
      'conflict',
      `The branch ${branch} is checked out in another worktree. Run there, or choose another.`,
    );
  }
  if (await repository.resolve(refOf(branch))) return;
  const head = await repository.resolve('HEAD');
  if (!head)
    throw new Refusal('invalid', `There is no commit to start the branch ${branch} from. Commit first.`);
  await handingBack(repository, () =>
    repository.git.run(['update-ref', '-m', 'lemming: made from HEAD', refOf(branch), head, NO_OBJECT], {
      accept: [128],
    }),
  );
  if (!(await repository.resolve(refOf(branch)))) {
    const remedy = 'Choose another name: no branch may be named like a folder of another.';
    throw new Refusal('conflict', `Git cannot make the branch ${branch}. ${remedy}`);
  }
}
