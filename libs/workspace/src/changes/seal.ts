import picomatch from 'picomatch';
import { Refusal } from '@lemming/base/refusal.js';
import type { LeftOut } from '../folder/left-out.js';
import { foldersAbove, readable } from '../git/git.js';
import type { ObjectReader } from '../git/object-reader.js';
import { type Entry, MODE } from '../git/tree-diff.js';

const MAX_CHANGE_BYTES = 2 * 2 ** 30;

/** Splits a change into what may land and what never does. */
export function sift(
  entries: readonly Entry[],
  leftOut: LeftOut,
  isProtected: (path: string) => boolean,
): { kept: Entry[]; dropped: Entry[] } {
  const barred = entries.filter(({ name, before, after }) => {
    const path = readable(name);
    const isSubmodule = [before?.mode, after?.mode].includes(MODE.submodule);
    return isSubmodule || leftOut.neverLands(path, !before) || isProtected(path);
  });
  // What stays must not be pushed out by a file in its folder's place, or by a folder in its own.
  const staying = new Set(barred.filter(({ before }) => before).map(({ name }) => name));
  const folders = new Set([...staying].flatMap(foldersAbove));
  const dropped = new Set([
    ...barred,
    ...entries.filter(
      ({ name }) => folders.has(name) || foldersAbove(name).some((above) => staying.has(above)),
    ),
  ]);
  return { kept: entries.filter((entry) => !dropped.has(entry)), dropped: [...dropped] };
}

/**
 * Reads `protect` globs as .gitignore would in the project's folder: a name with no slash matches at any depth,
 * and a folder covers all below it. Letter case is ignored, as some file systems ignore it.
 */
export function protection(globs: readonly string[], subfolder: string): (path: string) => boolean {
  const patterns = globs
    // As typed on Windows, and with brackets that are part of a name, as in `app/(shop)`.
    .map((glob) => glob.trim().replaceAll('\\', '/').replace(/\/+$/, '').replaceAll(/[()]/g, '\\$&'))
    .filter(Boolean)
    .map((glob) => (glob.includes('/') ? glob.replace(/^\.?\//, '') : `**/${glob}`))
    .flatMap((glob) => [glob, `${glob}/**`]);
  const matches = picomatch(patterns, { dot: true, nocase: true, flags: 'is', nonegate: true });
  const prefix = subfolder && `${subfolder}/`;
  return (path) => path.startsWith(prefix) && matches(path.slice(prefix.length));
}

/** Compression hides size, so a small bundle can still fill the user's disk. */
export async function limitSize(objects: ObjectReader, entries: readonly Entry[]): Promise<void> {
  let total = 0;
  for (const { after } of entries) {
    total += (after && (await objects.info(after.hash))?.size) ?? 0;
    if (total > MAX_CHANGE_BYTES) {
      throw new Refusal(
        'too-large',
        'The change is over 2 GB. Delete large generated files, or list them in .gitignore.',
      );
    }
  }
}

/** The paths that hold a secret more often than before, in their content or their name. */
export async function leaksIn(
  objects: ObjectReader,
  entries: readonly Entry[],
  secrets: readonly string[],
): Promise<string[]> {
  const needles = secrets.filter(Boolean);
  const leaks: string[] = [];
  for (const { name, before, after } of needles.length > 0 ? entries : []) {
    if (!after) continue;
    const path = readable(name);
    const now = await occurrences(objects, after.hash, needles);
    const earlier = before && now.some(Boolean) ? await occurrences(objects, before.hash, needles) : [];
    const named = !before && needles.some((secret) => path.includes(secret));
    if (named || now.some((count, at) => count > (earlier[at] ?? 0))) leaks.push(path);
  }
  return leaks;
}

async function occurrences(
  objects: ObjectReader,
  blob: string,
  secrets: readonly string[],
): Promise<number[]> {
  const searches = secrets.map((secret) => ({
    needle: Buffer.from(secret),
    tail: Buffer.alloc(0),
    count: 0,
  }));
  await objects.scan(blob, (chunk) => {
    for (const search of searches) {
      const text = Buffer.concat([search.tail, chunk]);
      for (let at = text.indexOf(search.needle); at >= 0; at = text.indexOf(search.needle, at + 1))
        search.count++;
      search.tail = text.subarray(Math.max(0, text.length - search.needle.length + 1));
    }
  });
  return searches.map(({ count }) => count);
}
