import { realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import { oneLine } from '../clip.js';
import { lineMatcher } from './matching.js';
import { inside, listing, projectFiles, readLines } from './project.js';
import { defineTool } from './tool.js';

const MOST_MATCHES = 50;
const BATCH_LINES = 5000;

export const glob = defineTool(
  'glob',
  'Find files by a pattern such as src/**/*.ts.',
  { pattern: z.string().trim().min(1) },
  async ({ pattern }, { folder, limit }) =>
    listing(await filesLike(folder, pattern), 100, limit, 'Narrow the pattern.') || 'No file matches.',
);

export const grep = defineTool(
  'grep',
  'Search the files for a regular expression.',
  { pattern: z.string().min(1), path: z.string().trim().default('.') },
  async ({ pattern, path }, { folder, limit }) => {
    const matching = lineMatcher(pattern);
    const found: string[] = [];
    for (const batch of batchesOfLines(folder, await filesAt(folder, path))) {
      const hits = matching(batch.map(({ text }) => text)).slice(0, MOST_MATCHES + 1);
      for (const { file, number, text } of hits.flatMap((index) => batch[index] ?? [])) {
        found.push(`${file}:${number}:${oneLine(text, 200)}`);
      }
      if (found.length > MOST_MATCHES) break;
    }
    return (
      listing(found, MOST_MATCHES, limit, 'There may be others. Narrow the search.') || 'No line matches.'
    );
  },
);

/** A pattern with no slash matches at any depth, as in .gitignore. */
async function filesLike(folder: string, pattern: string): Promise<string[]> {
  const own = isAbsolute(pattern) ? relative(folder, pattern) : pattern;
  const matches = picomatch(own.includes('/') ? own : `**/${own}`, { dot: true });
  return (await projectFiles(folder)).filter((file) => matches(file));
}

async function filesAt(folder: string, path: string): Promise<string[]> {
  const place = inside(folder, path);
  const stats = statSync(place, { throwIfNoEntry: false });
  const own = relative(realpathSync(folder), place) || '.';
  if (stats) return stats.isDirectory() ? projectFiles(folder, own) : [own];
  if (picomatch.scan(path).isGlob) return filesLike(folder, path);
  throw new Error(`${path} does not exist. Leave out path to search everywhere.`);
}

/** Each scan starts a thread to watch its time, which costs more than a small file does. */
function* batchesOfLines(folder: string, files: readonly string[]) {
  let batch: { file: string; number: number; text: string }[] = [];
  for (const file of files) {
    linesIfText(folder, file).forEach((text, index) => batch.push({ file, number: index + 1, text }));
    if (batch.length < BATCH_LINES) continue;
    yield batch;
    batch = [];
  }
  yield batch;
}

function linesIfText(folder: string, file: string): string[] {
  try {
    return readLines(folder, file);
  } catch {
    return [];
  }
}
