import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readInside } from './read-inside.js';
import { hasCode } from './refusal.js';

const PLACES = ['AGENTS.md', 'CLAUDE.md', '.lema/rules.md'];
const MAX_BYTES = 256 * 1024;

export interface RulesFile {
  /** Its path in the project. */
  readonly name: string;
  readonly text: string;
}

/** The first of a project's rules files that says something, in any letter case. A link out of the project is passed over. */
export function readRulesFile(folder: string): RulesFile | undefined {
  for (const name of PLACES.flatMap((place) => spellings(folder, place))) {
    const text = readInside(folder, join(folder, name), MAX_BYTES)?.trim();
    if (text) return { name, text };
  }
  return undefined;
}

function spellings(folder: string, place: string): string[] {
  try {
    return readdirSync(join(folder, dirname(place)))
      .filter((name) => name.toLowerCase() === basename(place).toLowerCase())
      .sort()
      .map((name) => join(dirname(place), name));
  } catch (error) {
    if (hasCode(error)) return [];
    throw error;
  }
}
