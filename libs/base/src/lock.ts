import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { tryLock } from 'fs-native-extensions';

/** A kernel lock: the system frees it when its holder dies, so it is never stale. */
export interface Lock {
  release(): void;
}

export function tryToLock(path: string): Lock | undefined {
  mkdirSync(dirname(path), { recursive: true });
  const fd = openSync(path, 'a');
  if (!tryLock(fd)) {
    closeSync(fd);
    return undefined;
  }
  let held = true;
  return {
    release() {
      if (held) closeSync(fd);
      held = false;
    },
  };
}

/** Polls, because a blocking wait cannot be aborted and would hold a thread that the lock's holder may need. */
export async function lock(path: string, signal?: AbortSignal): Promise<Lock> {
  for (let pause = 1; ; pause = Math.min(pause * 2, 40)) {
    const taken = tryToLock(path);
    if (taken) return taken;
    await sleep(pause * (0.5 + Math.random()), undefined, { signal });
  }
}

export async function withLock<T>(
  path: string,
  work: () => T | Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const taken = await lock(path, signal);
  try {
    return await work();
  } finally {
    taken.release();
  }
}
