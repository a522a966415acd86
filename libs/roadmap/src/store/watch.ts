import { type FSWatcher, statSync, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { hasCode } from '@lemming/base/refusal.js';
import { roadmapFiles } from './file.js';

const POLL_MS = 1000;
const GATHER_MS = 5;

/**
 * Watches the folder, because a save replaces the file. Mounted and network folders send no events, and a folder
 * may not exist yet, so the file's status is also polled.
 */
export function watchRoadmap(tasksFile: string, listener: () => void, signal: AbortSignal): void {
  if (signal.aborted) return;
  let watcher: FSWatcher | undefined;
  let gathering: NodeJS.Timeout | undefined;
  let seen = signature(tasksFile);

  const changed = (): void => {
    gathering ??= setTimeout(() => {
      gathering = undefined;
      seen = signature(tasksFile);
      listener();
    }, GATHER_MS);
  };
  const attach = (): void => {
    watcher?.close();
    try {
      const { target } = roadmapFiles(tasksFile);
      watcher = watch(dirname(target), (_event, name) => name === basename(target) && changed()).on(
        'error',
        changed,
      );
    } catch (error) {
      if (!hasCode(error)) throw error;
    }
  };
  const poll = setInterval(() => {
    if (gathering || signature(tasksFile) === seen) return;
    attach();
    changed();
  }, POLL_MS);

  attach();
  const stop = (): void => {
    watcher?.close();
    clearInterval(poll);
    clearTimeout(gathering);
  };
  signal.addEventListener('abort', stop, { once: true });
}

function signature(file: string): string {
  try {
    const { ino, size, mtimeMs, ctimeMs } = statSync(file);
    return [ino, size, mtimeMs, ctimeMs].join();
  } catch (error) {
    if (hasCode(error)) return error.code;
    throw error;
  }
}
