import type { Contents } from './bundle.js';
import type { ObjectReader } from './object-reader.js';

/** Enough for an agent's `git log`, and the same cost however long the history is. */
export const HISTORY_DEPTH = 30;

/** `tip` and the nearest commits behind it, up to `limit` in all, as far as the receiver lacks them. */
export async function recentHistory(
  objects: ObjectReader,
  tip: string,
  receiverHas: (commit: string) => boolean | Promise<boolean>,
  limit = HISTORY_DEPTH,
): Promise<Contents> {
  const commits = new Set([tip]);
  const prerequisites = new Set<string>();
  const shallow: string[] = [];
  // A set's iterator also visits what is added on the way, which makes this breadth-first.
  for (const commit of commits) {
    const wanted: string[] = [];
    let whole = true;
    for (const parent of (await objects.commit(commit)).parents) {
      if (commits.has(parent)) continue;
      if (!(await objects.info(parent))) whole = false;
      else if (await receiverHas(parent)) prerequisites.add(parent);
      else wanted.push(parent);
    }
    if (whole && commits.size + wanted.length <= limit) for (const parent of wanted) commits.add(parent);
    else shallow.push(commit);
  }
  return { commits: [...commits], shallow, prerequisites: [...prerequisites] };
}
