import { join } from 'node:path';
import { writeJson } from '@lemming/base/files.js';
import { tryToLock } from '@lemming/base/lock.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { RunRecord, RunView } from './run-record.js';
import { readStored } from './stored.js';
import { currentWaits } from './waits.js';

type State = Pick<Project, 'stateDir'>;

interface Stop {
  readonly afterCurrentTask: boolean;
}

export function runFiles({ stateDir }: State) {
  return {
    record: join(stateDir, 'run.json'),
    /** Held by the roadmap's one loop. */
    lock: join(stateDir, 'loop.lock'),
    stop: join(stateDir, 'stop.json'),
  };
}

export function readRun(state: State): RunRecord | undefined {
  return readStored<RunRecord>(runFiles(state).record);
}

export function readStop(state: State): Stop | undefined {
  return readStored<Stop & { version: 1 }>(runFiles(state).stop);
}

export function runView(state: State, home: string): RunView {
  const last = readRun(state);
  const running = isRunning(state, last);
  return { running, stopping: running && readStop(state) !== undefined, last, waits: currentWaits(home) };
}

/** Whether there was a loop to ask. It may be in another process. */
export function requestStop(state: State, request: Stop): boolean {
  if (!isRunning(state)) return false;
  if (readStop(state)?.afterCurrentTask !== false)
    writeJson(runFiles(state).stop, { version: 1, ...request });
  return true;
}

export function isRunning(state: State, last = readRun(state)): boolean {
  if (!last || last.end) return false;
  const free = tryToLock(runFiles(state).lock);
  free?.release();
  return !free;
}
