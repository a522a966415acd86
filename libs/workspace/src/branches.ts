import { hasCode, messageOf, Refusal } from '@lemming/base/refusal.js';
import { handingBack } from './folder/owner.js';
import { refOf, Repository } from './folder/repository.js';

/** Undefined with no repository, no commit yet, or a detached HEAD. */
export function headOf(folder: string): Promise<{ branch: string; commit: string } | undefined> {
  return inRepository(folder, async (repository) => {
    const [branch, commit] = [await repository?.branch(), await repository?.resolve('HEAD')];
    return branch && commit ? { branch, commit } : undefined;
  });
}

/** Pushes to the remote that git is set to push to, else `origin`, else the only one. No hook runs. */
export function pushBranch(folder: string, branch: string): Promise<void> {
  return inRepository(folder, async (repository) => {
    const remotes = [...(repository?.settings.keys() ?? [])].flatMap(
      (key) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? [],
    );
    const remote =
      repository?.settings.get('remote.pushdefault') ??
      (remotes.length === 1 ? remotes[0] : remotes.find((name) => name === 'origin'));
    if (!repository || !remote) {
      throw new Refusal(
        'unavailable',
        `There is no remote to push ${branch} to. Add one with git remote add origin URL.`,
      );
    }
    const args = [
      'push',
      '--quiet',
      '--recurse-submodules=no',
      '--',
      remote,
      `${refOf(branch)}:${refOf(branch)}`,
    ];
    await handingBack(repository, () => repository.git.run(args)).catch((cause: unknown) => {
      if (!hasCode(cause, 'EGIT')) throw cause;
      throw new Refusal('unavailable', `Push ${branch} to ${remote} yourself: ${messageOf(cause)}`, {
        cause,
      });
    });
  });
}

/** The newest commit that both tips hold, if it is later than `since`; else `since`, also where history was rewritten. */
export async function lastInCommon(
  folder: string,
  { since, tips }: { since: string; tips: readonly [string, string] },
): Promise<string> {
  if (tips.includes(since)) return since;
  return inRepository(folder, async (repository) => {
    const found = await repository?.git.run(['merge-base', ...tips], { accept: [1, 128] });
    const common = found?.out.toString().trim();
    return common && (await repository?.contains(common, since)) ? common : since;
  });
}

/** Safe to repeat. */
export function deleteBranch(folder: string, branch: string): Promise<void> {
  return inRepository(folder, async (repository) => {
    if (!repository || !(await repository.resolve(refOf(branch)))) return;
    if (await repository.isCheckedOut(branch)) {
      throw new Refusal('conflict', `The branch ${branch} is checked out. Switch away from it first.`);
    }
    await handingBack(repository, () => repository.git.run(['update-ref', '-d', refOf(branch)]));
  });
}

async function inRepository<T>(folder: string, work: (repository?: Repository) => Promise<T>): Promise<T> {
  const repository = await Repository.find(folder);
  try {
    return await work(repository);
  } finally {
    await repository?.objects.close();
  }
}
