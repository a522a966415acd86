import { existsSync, lstatSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { globby } from 'globby';

export const LARGEST_FILE = 8 * 1024 * 1024;
const NEVER_LISTED = ['.git', 'node_modules', '.venv', '__pycache__', '.pytest_cache'].map(
  (name) => `**/${name}/**`,
);

/** Where a path really leads. Throws if that is outside the project, by `..` or through a link. */
export function inside(folder: string, path: string): string {
  const real = realPath(resolve(folder, path.trim()));
  if (relative(realpathSync(folder), real).split(sep)[0] !== '..') return real;
  throw new Error(`${path} is outside the project. Use a path relative to the project's folder.`);
}

function realPath(path: string): string {
  return lstatSync(path, { throwIfNoEntry: false })
    ? realpathSync(path)
    : join(realPath(dirname(path)), basename(path));
}

/** The project's own files under `path`, relative to the project: not ignored ones, and not dependencies. */
export async function projectFiles(folder: string, path = '.'): Promise<string[]> {
  const files = await globby('**', {
    cwd: join(folder, path),
    dot: true,
    gitignore: true,
    ignore: NEVER_LISTED,
    followSymbolicLinks: false,
    suppressErrors: true,
  });
  return files.map((file) => join(path, file)).sort();
}

/** A text file's bytes. */
export function readTextBytes(folder: string, path: string): Buffer {
  const file = inside(folder, path);
  if (!existsSync(file)) throw new Error(`${path} does not exist. Find files with glob or list_dir.`);
  const stats = statSync(file);
  if (!stats.isFile()) throw new Error(`${path} is not a file. Use list_dir for a folder.`);
  if (stats.size > LARGEST_FILE)
    throw new Error(`${path} is too large. Use head, tail or grep through bash.`);
  const bytes = readFileSync(file);
  if (bytes.includes(0)) throw new Error(`${path} is not a UTF-8 text file.`);
  return bytes;
}

export function readLines(folder: string, path: string): string[] {
  const text = new TextDecoder().decode(readTextBytes(folder, path));
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}

/** As many whole items as fit. The first always does. */
export function fitting(items: readonly string[], most: number, characters: number): string[] {
  let used = 0;
  return items.slice(0, most).filter((item, index) => (used += item.length + 1) <= characters || index === 0);
}

export function listing(items: readonly string[], most: number, limit: number, advice: string): string {
  const shown = fitting(items, most, limit - 100);
  const left = items.length - shown.length;
  return [...shown, ...(left > 0 ? [`[${left} more. ${advice}]`] : [])].join('\n');
}
