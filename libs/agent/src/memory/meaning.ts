import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeDurably } from '@lemming/base/files.js';
import { readLemaConfig } from '@lemming/runners/local/lema-config.js';
import { namesIn } from '@lemming/runners/local/names-in.js';
import { oneLine } from '../clip.js';
import { type Embedder, embedderFor } from './embed.js';
import { type Memory, memoryFolder, type MemoryScope, shortHash } from './store.js';

/** One model scores unrelated texts near 0 and another near 0.8, so likeness is measured from these. */
const UNRELATED = [
  'Bake the bread for forty minutes.',
  'The river floods each spring.',
  'She won the chess final.',
];
/** How far a match must be on the way from unrelated to identical. */
const CLOSE = 0.35;
const BATCH = 16;
const REST_MS = 60_000;
/** Within the 512 tokens that the smallest embedding models take. */
const LONGEST_TEXT = 500;

const failedAt = new Map<string, number>();

/** The ids of entries that mean much the same as the query, best first. None if embeddings are off, slow or down. */
export async function meaningMatches(
  scope: MemoryScope,
  memories: Memory[],
  query: string,
  limitMs: number,
): Promise<string[]> {
  const folder = join(memoryFolder(scope.project), 'vectors');
  if (Date.now() < (failedAt.get(folder) ?? 0) + REST_MS) return [];
  try {
    const embedder = embedderFor(scope.operator, readLemaConfig(scope.project.folder));
    if (!embedder) return [];
    const signal = AbortSignal.timeout(limitMs);
    const [asked = new Float32Array()] = await embedder.embed([oneLine(query, LONGEST_TEXT)], signal);
    const texts = [
      ...UNRELATED,
      ...memories.map(({ title, body }) => oneLine(`${title}\n${body}`, LONGEST_TEXT)),
    ];
    const vectors = await storedVectors(folder, embedder, texts, asked.length, signal);
    const likeness = vectors.map((vector) =>
      vector.reduce((sum, value, index) => sum + value * (asked[index] ?? 0), 0),
    );
    const floor = likeness.splice(0, UNRELATED.length).reduce((sum, value) => sum + value) / UNRELATED.length;
    return memories
      .map(({ id }, index) => ({ id, score: ((likeness[index] ?? 0) - floor) / (1 - floor) }))
      .filter(({ score }) => score >= CLOSE)
      .sort((a, b) => b.score - a.score)
      .map(({ id }) => id);
  } catch {
    // Keywords still work, and `lemming ping` reports what is wrong.
    failedAt.set(folder, Date.now());
    return [];
  }
}

/** Each text is embedded once. What is done when time runs out is kept for the next call. */
async function storedVectors(
  folder: string,
  embedder: Embedder,
  texts: string[],
  size: number,
  signal: AbortSignal,
) {
  const nameOf = (text: string): string => shortHash(`${embedder.model} ${size} ${text}`);
  const [stored, wanted] = [new Set(namesIn(folder)), new Set(texts.map(nameOf))];
  for (const name of stored)
    if (!wanted.has(name) && !name.includes('.')) rmSync(join(folder, name), { force: true });
  const missing = texts.filter((text) => !stored.has(nameOf(text)));
  while (missing.length > 0) {
    const batch = missing.splice(0, BATCH);
    for (const [index, vector] of (await embedder.embed(batch, signal)).entries()) {
      writeDurably(join(folder, nameOf(batch[index] ?? '')), Buffer.from(vector.buffer));
    }
  }
  return texts.map(
    (text) => new Float32Array(new Uint8Array(readFileSync(join(folder, nameOf(text)))).buffer),
  );
}
