import { closeSync, fstatSync, lstatSync, mkdirSync, openSync, statSync, unlinkSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from 'fs-native-extensions';
import type { Lock } from '@lemming/base/lock.js';
import { hasCode, Refusal } from '@lemming/base/refusal.js';
import { explained, giveTo, roadmapFiles } from './file.js';

const WAIT_MS = 120_000;
const LONGEST_PAUSE_MS = 40;

/** Takes the roadmap's kernel lock. Its file is in the user's folder, so it is there only while the lock is held. */
export async function lockRoadmap(tasksFile: string): Promise<Lock> {
  const { target, lock: path } = roadmapFiles(tasksFile);
  const deadline = Date.now() + WAIT_MS;
  try {
    mkdirSync(dirname(path), { recursive: true });
    for (let pause = 1; Date.now() < deadline; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
      const taken = tryOnce(path, target);
      if (taken) return taken;
      await sleep(pause * (0.5 + Math.random()));
    }
  } catch (cause) {
    throw explained(cause, path);
  }
  throw new Refusal('conflict', `Another process has held ${path} for two minutes. Resume or end it.`);
}

function tryOnce(path: string, target: string): Lock | undefined {
  const fd = openLockFile(path, target);
  if (fd === undefined) return undefined;
  const isInPlace = (): boolean => lstatSync(path, { throwIfNoEntry: false })?.ino === fstatSync(fd).ino;
  // The last holder may have removed the file since it was opened, and then a lock on it shuts nobody out.
  if (!tryLock(fd) || !isInPlace()) {
    closeSync(fd);
    return undefined;
  }
  return {
    release() {
      try {
        // A file with content is someone else's, such as the Pipfile.lock beside a Pipfile.yml.
        if (isInPlace() && fstatSync(fd).size === 0) unlinkSync(path);
      } catch (error) {
        if (!hasCode(error)) throw error;
      } finally {
        closeSync(fd);
      }
    },
  };
}

/** A new one belongs to the roadmap's owner, also when this process is root. Undefined if another came between. */
function openLockFile(path: string, target: string): number | undefined {
  const existing = lstatSync(path, { throwIfNoEntry: false });
  if (existing && !existing.isFile())
    throw new Refusal('conflict', `${path} is not a plain file. Remove it.`);
  try {
    if (existing) return openSync(path, 'r+');
    const fd = openSync(path, 'wx');
    giveTo(fd, statSync(target, { throwIfNoEntry: false }) ?? statSync(dirname(path)));
    return fd;
  } catch (error) {
    if (hasCode(error, existing ? 'ENOENT' : 'EEXIST')) return undefined;
    throw error;
  }
}
