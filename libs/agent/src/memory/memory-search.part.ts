import { keywordMatches } from './keywords.js';
import type { Purpose } from './library.js';
import { meaningMatches } from './meaning.js';
import type { Memory, MemoryScope } from './store.js';

/** Merges the matches by words and by meaning. Only their places count, since their scores cannot be compared. */
export async function rank(
  scope: MemoryScope,
  memories: Memory[],
  query: string,
  purpose: Purpose,
): Promise<Memory[]> {
  const lists = [
    keywordMatches(scope.project.sharedDir, memories, query, purpose === 'recall'),
    await meaningMatches(scope, memories, query, purpose === 'recall' ? 2000 : 20_000),
  ];
  const scores = new Map<string, number>();
  for (const ids of lists)
    ids.forEach((id, place) => scores.set(id, (scores.get(id) ?? 0) + 1 / (place + 10)));
  const score = ({ id }: Memory): number => scores.get(id) ?? 0;
  return memories.filter(score).sort((a, b) => score(b) - score(a));
}
