import MiniSearch from 'minisearch';
import type { Memory } from './store.js';
import { terms } from './terms.js';

const MOST_QUERY_TERMS = 40;

interface Indexed {
  readonly search: MiniSearch<Memory>;
  readonly savedAt: Map<string, number>;
}

const indexes = new Map<string, Indexed>();

/**
 * The ids of the entries that share enough words with the query, best first.
 * With `strict`, one chance word in common is not enough: nobody is there to skip a bad match.
 */
export function keywordMatches(key: string, memories: Memory[], query: string, strict: boolean): string[] {
  const wanted = [...new Set(terms(query))].slice(0, MOST_QUERY_TERMS);
  const least = strict ? Math.min(wanted.length, Math.max(2, Math.ceil(wanted.length / 4))) : 1;
  const helped = new Map(memories.map((memory) => [memory.id, memory.helped]));
  return indexOf(key, memories)
    .search(wanted.join(' '), {
      tokenize: (text) => text.split(' '),
      prefix: !strict,
      boost: { title: 2 },
      boostDocument: (id: string) => 1 + Math.log1p(helped.get(id) ?? 0) / 2,
    })
    .filter((result) => result.queryTerms.length >= least)
    .map((result) => String(result.id));
}

/** Kept between calls, so a long run indexes each entry once. */
function indexOf(key: string, memories: Memory[]): MiniSearch<Memory> {
  const indexed = indexes.get(key) ?? {
    search: new MiniSearch<Memory>({ fields: ['title', 'body'], tokenize: terms }),
    savedAt: new Map<string, number>(),
  };
  indexes.set(key, indexed);
  const current = new Map(memories.map((memory) => [memory.id, memory]));
  for (const [id, savedAt] of indexed.savedAt) {
    if (current.get(id)?.saved_at === savedAt) continue;
    indexed.search.discard(id);
    indexed.savedAt.delete(id);
  }
  for (const memory of current.values()) {
    if (indexed.savedAt.has(memory.id)) continue;
    indexed.search.add(memory);
    indexed.savedAt.set(memory.id, memory.saved_at);
  }
  return indexed.search;
}
