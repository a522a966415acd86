import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { writeJson } from '@lemming/base/files.js';
import { withLock } from '@lemming/base/lock.js';
import { now } from '@lemming/base/time.js';
import type { Wait } from './run-record.js';
import { readStored } from './stored.js';

const FIRST_BACKOFF = 60;
const LONGEST_BACKOFF = 1800;
/** Past a monthly quota's, a stated reset is a mistake, such as a time in milliseconds. */
const LONGEST_WAIT = 32 * 86_400;

/** In the home folder, because a usage limit belongs to a credential and so holds for every project. */
const waitsFile = (home: string): string => join(home, 'waits.json');

function allWaits(home: string): Wait[] {
  return readStored<{ version: 1; waits: Wait[] }>(waitsFile(home))?.waits ?? [];
}

export function currentWaits(home: string): Wait[] {
  return allWaits(home).filter((wait) => wait.until > now());
}

/** A reset time that is absent, past or absurd gives a back-off, which doubles while limits keep coming. */
export function addWait(home: string, limit: Omit<Wait, 'until' | 'strikes'>, resetsAt = 0): Promise<Wait> {
  return withLock(join(home, 'waits.lock'), () => {
    const recent = allWaits(home).filter((wait) => wait.until > now() - LONGEST_BACKOFF);
    const last = recent.find((wait) => wait.credential === limit.credential);
    const stated = resetsAt > now() && resetsAt < now() + LONGEST_WAIT;
    if (last && last.until > now() && (!stated || last.until >= resetsAt)) return last;
    const strikes = stated ? 0 : (last?.strikes ?? 0) + 1;
    const until = stated ? resetsAt : now() + Math.min(FIRST_BACKOFF * 2 ** (strikes - 1), LONGEST_BACKOFF);
    const wait = { ...limit, until, strikes };
    writeJson(waitsFile(home), { version: 1, waits: [...recent.filter((other) => other !== last), wait] });
    return wait;
  });
}

export function clearWaits(home: string): void {
  rmSync(waitsFile(home), { force: true });
}
