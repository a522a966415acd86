import { Repository } from './folder/repository.js';

/** The newest commit that both tips hold, if it is later than `since`; else `since`, also where history was rewritten. */
export async function lastInCommon(
  folder: string,
  { since, tips }: { since: string; tips: readonly [string, string] },
): Promise<string> {
  if (tips.includes(since)) return since;
  const repository = await Repository.find(folder);
  try {
    const found = await repository?.git.run(['merge-base', ...tips], { accept: [1, 128] });
    const common = found?.out.toString().trim();
    return common && (await repository?.contains(common, since)) ? common : since;
  } finally {
    await repository?.objects.close();
  }
}
