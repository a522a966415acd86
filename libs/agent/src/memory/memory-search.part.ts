import { keywordMatches } from './keywords.js';
import type { Memory } from './store.js';

export function rank(key: string, memories: Memory[], query: string, strict: boolean): Memory[] {
  const byId = new Map(memories.map((memory) => [memory.id, memory]));
  return keywordMatches(key, memories, query, strict).flatMap((id) => byId.get(id) ?? []);
}
