import { Refusal } from '@lemming/base/refusal.js';
import { oneLine } from '../clip.js';
import { type Memory, type MemoryScope, readMemories, removeMemory, saveMemory } from './store.js';

const LONGEST_NOTE = 8000;
const LONGEST_TITLE = 160;

/** `recall` is for a prompt: it takes only close matches, and will not wait long for embeddings. */
export type Purpose = 'recall' | 'search';

export async function findMemories(scope: MemoryScope, query: string, purpose: Purpose): Promise<Memory[]> {
  const memories = readMemories(scope.project);
  if (memories.length === 0) return [];
  const { rank } = await import('./memory-search.part.js');
  return rank(scope, memories, query, purpose);
}

/** The entries that fit a query, best first. With no query all of them, the most helpful first. */
export async function searchMemory(scope: MemoryScope, query = ''): Promise<Memory[]> {
  return query.trim() ? findMemories(scope, query, 'search') : readMemories(scope.project);
}

export async function addNote(scope: MemoryScope, note: string): Promise<Memory> {
  const text = note.trim();
  if (text === '') throw new Refusal('invalid', 'The note is empty. Say what to remember.');
  if (text.length > LONGEST_NOTE) {
    throw new Refusal(
      'too-large',
      `A note holds ${LONGEST_NOTE} characters. Put longer text in a skill or in AGENTS.md.`,
    );
  }
  const title = oneLine(text, LONGEST_TITLE);
  const identity = oneLine(text, LONGEST_NOTE).toLowerCase();
  const id = await saveMemory(scope.project, {
    kind: 'note',
    identity,
    title,
    body: title === text ? '' : text,
  });
  return findMemory(scope, id);
}

export async function forgetMemory(scope: MemoryScope, idOrPrefix: string): Promise<Memory> {
  const memory = findMemory(scope, idOrPrefix.trim());
  await removeMemory(scope.project, memory);
  return memory;
}

function findMemory({ project }: MemoryScope, prefix: string): Memory {
  const matches = readMemories(project).filter(({ id }) => prefix !== '' && id.startsWith(prefix));
  const memory = matches.length === 1 ? matches[0] : matches.find(({ id }) => id === prefix);
  if (memory) return memory;
  throw matches.length === 0
    ? new Refusal('not-found', `No memory has the id "${prefix}". \`lemming memory\` lists them.`)
    : new Refusal(
        'invalid',
        `${matches.length} memories have an id that starts with "${prefix}". Give more of it.`,
      );
}
