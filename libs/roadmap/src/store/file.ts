import { fchownSync, readFileSync, realpathSync, type Stats, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { hasCode, Refusal } from '@lemming/base/refusal.js';
import { MAX_FILE_BYTES } from './snapshot.js';

/** The roadmap's bytes; none if there is no such file. */
export function readBytes(file: string): Buffer {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Refusal('broken-roadmap', `${file} is not a file. Name a YAML file.`);
    if (stats.size <= MAX_FILE_BYTES) return readFileSync(file);
  } catch (cause) {
    if (hasCode(cause, 'ENOENT', 'ENOTDIR')) return Buffer.alloc(0);
    if (!hasCode(cause, 'EACCES', 'EPERM', 'ELOOP')) throw cause;
    throw new Refusal('broken-roadmap', `Cannot open ${file} (${cause.code}). Check its permissions.`, {
      cause,
    });
  }
  throw new Refusal(
    'broken-roadmap',
    `${file} is over the limit of ${MAX_FILE_BYTES / 2 ** 20} MB. Move finished tasks out of it.`,
  );
}

/** The file that is written, which is the target of a link, and the two that a write puts beside it. */
export function roadmapFiles(tasksFile: string): { target: string; lock: string; temporary: string } {
  const target = statSync(tasksFile, { throwIfNoEntry: false }) ? realpathSync.native(tasksFile) : tasksFile;
  const { dir, name, ext, base } = parse(target);
  const stem = join(dir, /^\.ya?ml$/i.test(ext) ? name : base);
  return { target, lock: `${stem}.lock`, temporary: `${stem}.tmp` };
}

/** Only root may give a file away, and some file systems have no owners. */
export function giveTo(fd: number, { uid, gid }: Stats): void {
  try {
    fchownSync(fd, uid, gid);
  } catch (error) {
    if (!hasCode(error, 'EPERM', 'EINVAL', 'ENOTSUP', 'ENOSYS')) throw error;
  }
}

export function explained(cause: unknown, path: string): unknown {
  if (!hasCode(cause, 'EACCES', 'EPERM', 'EROFS', 'EBUSY')) return cause;
  const message = `Cannot write ${path} (${cause.code}). Make it and its folder writable for this user.`;
  return new Refusal('forbidden', message, { cause });
}
