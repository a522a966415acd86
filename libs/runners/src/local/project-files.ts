import { readdirSync, realpathSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { readText } from '@lemming/base/files.js';
import { hasCode } from '@lemming/base/refusal.js';

const LARGEST = 256 * 1024;

/** The names in a folder, in order; none if there is no such folder. */
export function namesIn(folder: string): string[] {
  return unlessMissing(() => readdirSync(folder).sort()) ?? [];
}

/** Reads a small file, unless a link leads out of `root`: a project must not get the host's files into a prompt. */
export function readInside(root: string, path: string): string | undefined {
  return unlessMissing(() => {
    const real = realpathSync(path);
    const stats = statSync(real);
    const allowed = real.startsWith(realpathSync(root) + sep) && stats.isFile() && stats.size <= LARGEST;
    return allowed ? readText(real) : undefined;
  });
}

function unlessMissing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP')) return undefined;
    throw error;
  }
}
