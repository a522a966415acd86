import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { readText, writeDurably } from '@lemming/base/files.js';
import { withLock } from '@lemming/base/lock.js';
import type { Operator } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';

/** A random value that is made once, and is the same for every process that shares the file. */
export function keptSecret(file: string): Promise<string> {
  return withLock(`${file}.lock`, () => {
    const kept = readText(file)?.trim();
    if (kept) return kept;
    const made = randomBytes(32).toString('hex');
    writeDurably(file, `${made}\n`, 0o600);
    return made;
  });
}

/** LEMMING_WORKER_TOKEN, or else the one in LEMMING_HOME, which serves a server and workers that share that folder. */
export async function workerToken({ env, home }: Operator): Promise<string> {
  const token = env.LEMMING_WORKER_TOKEN?.trim() || (await keptSecret(join(home, 'server', 'worker-token')));
  // Whoever has it is handed model keys, and guesses at it are not counted.
  if (/^[!-~]{20,}$/.test(token)) return token;
  throw new Refusal(
    'invalid',
    'The worker token must be 20 or more characters with no spaces. `openssl rand -hex 32` makes one for LEMMING_WORKER_TOKEN.',
  );
}
