import { realpathSync, statSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import { oneLine } from '../clip.js';
import { lineMatcher } from './matching.js';
import { inside, listing, projectFiles, readLines } from './project.js';
import { defineTool } from './tool.js';

const MOST_MATCHES = 50;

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
    for (const file of await filesAt(folder, path)) {
      const lines = linesIfText(folder, file);
      for (const index of matching(lines).slice(0, MOST_MATCHES + 1)) {
        found.push(`${file}:${index + 1}:${oneLine(lines[index] ?? '', 200)}`);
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

function linesIfText(folder: string, file: string): string[] {
  try {
    return readLines(folder, file);
  } catch {
    return [];
  }
}
