import { closeSync, constants, fstatSync, openSync, readSync, realpathSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { hasCode } from './refusal.js';

/** What a project holds besides its code. A link to it would copy keys into a prompt. */
const PRIVATE = /^(\.\.|\.git|\.env(\..*)?)$/;

/**
 * The first `limit` bytes of a plain file as text, with LF line ends. Undefined if it cannot be read, or if links
 * lead out of `root` or into its `.git` or `.env`: an agent may have made them, and this process sees more than it does.
 */
export function readInside(root: string, path: string, limit: number): string | undefined {
  try {
    const real = realpathSync.native(path);
    const steps = relative(realpathSync.native(root), real).split(sep);
    if (steps.some((step) => PRIVATE.test(step))) return undefined;
    const fd = openSync(real, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    try {
      const stats = fstatSync(fd);
      if (!stats.isFile()) return undefined;
      const bytes = Buffer.alloc(Math.min(stats.size, limit));
      return new TextDecoder().decode(bytes.subarray(0, readSync(fd, bytes))).replace(/\r\n?/g, '\n');
    } finally {
      closeSync(fd);
    }
  } catch (error) {
    if (hasCode(error)) return undefined;
    throw error;
  }
}
