import {
  closeSync,
  fchownSync,
  lstatSync,
  mkdirSync,
  openSync,
  renameSync,
  type Stats,
  statSync,
} from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { type Lock, lock, tryToLock } from '@lemming/base/lock.js';
import { hasCode, Refusal } from '@lemming/base/refusal.js';
import { roadmapFiles } from './file.js';

const LOCK_WAIT_MS = 120_000;

/** Takes the roadmap's lock. A new lock file belongs to the roadmap's owner, also when this process is root. */
export async function lockRoadmap(tasksFile: string): Promise<Lock> {
  const { target, lock: path } = roadmapFiles(tasksFile);
  try {
    const existing = lstatSync(path, { throwIfNoEntry: false });
    if (!existing) createLockFile(path, target);
    else if (!existing.isFile()) throw new Refusal('conflict', `${path} is not a plain file. Remove it.`);
    return tryToLock(path) ?? (await lock(path, AbortSignal.timeout(LOCK_WAIT_MS)));
  } catch (cause) {
    if (!hasCode(cause, 'ABORT_ERR')) throw explained(cause, path);
    throw new Refusal('conflict', `Another process has held ${path} for two minutes. Resume or end it.`, {
      cause,
    });
  }
}

/**
 * Replaces the roadmap in one step, keeping its owner and mode. Editors take no lock, so `stillWanted` is asked in
 * the last moment, when only the rename is left. Call it with the lock held.
 */
export async function replaceRoadmap(
  tasksFile: string,
  bytes: Buffer,
  stillWanted: () => boolean,
): Promise<boolean> {
  const { target, temporary } = roadmapFiles(tasksFile);
  try {
    const old = statSync(target, { throwIfNoEntry: false });
    await rm(temporary, { force: true });
    const file = await open(temporary, 'wx', old ? 0o600 : 0o666);
    try {
      giveTo(file.fd, old ?? statSync(dirname(target)));
      if (old) await file.chmod(old.mode & 0o777);
      await file.writeFile(bytes);
      await file.sync();
    } finally {
      await file.close();
    }
    if (!stillWanted()) {
      await rm(temporary);
      return false;
    }
    renameSync(temporary, target);
  } catch (cause) {
    await rm(temporary, { force: true }).catch(() => undefined);
    throw explained(cause, target);
  }
  const folder = await open(dirname(target), 'r');
  await folder.sync().finally(() => folder.close());
  return true;
}

function createLockFile(path: string, target: string): void {
  mkdirSync(dirname(path), { recursive: true });
  try {
    const fd = openSync(path, 'wx');
    giveTo(fd, statSync(target, { throwIfNoEntry: false }) ?? statSync(dirname(path)));
    closeSync(fd);
  } catch (error) {
    if (!hasCode(error, 'EEXIST')) throw error;
  }
}

/** Only root may give a file away, and some file systems have no owners. */
function giveTo(fd: number, { uid, gid }: Stats): void {
  try {
    fchownSync(fd, uid, gid);
  } catch (error) {
    if (!hasCode(error, 'EPERM', 'EINVAL', 'ENOTSUP', 'ENOSYS')) throw error;
  }
}

function explained(cause: unknown, path: string): unknown {
  if (!hasCode(cause, 'EACCES', 'EPERM', 'EROFS', 'EBUSY')) return cause;
  const message = `Cannot write ${path} (${cause.code}). Make it and its folder writable for this user.`;
  return new Refusal('forbidden', message, { cause });
}
