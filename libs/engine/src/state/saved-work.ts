import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from '@lemming/base/files.js';
import { expireSavedWork } from '@lemming/workspace/store/upkeep.js';
import { attemptRecordSchema } from './attempt-record.js';

/** Lets go of work that was saved before `time`, except the newest of each task that has not landed. */
export function pruneSavedWork(sharedDir: string, time: number): void {
  const inside = (folder: string): string[] =>
    existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
  expireSavedWork(sharedDir, time, () => {
    const tasks = [sharedDir, ...inside(join(sharedDir, 'runs'))].flatMap((stateDir) =>
      inside(join(stateDir, 'attempts')),
    );
    const newest = tasks.flatMap((folder) =>
      inside(folder)
        .flatMap((file) => (file.endsWith('.json') && readJson(file, attemptRecordSchema)) || [])
        .filter(({ outcome, work }) => outcome === 'landed' || work)
        .sort((a, b) => a.started_at - b.started_at)
        .slice(-1),
    );
    return new Set(
      newest.flatMap(({ outcome, work, change }) =>
        outcome === 'landed' ? [] : [work ?? '', change?.commit ?? ''],
      ),
    );
  });
}
