import { renameSync, statSync } from 'node:fs';
import { open, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { explained, giveTo, roadmapFiles } from './file.js';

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
