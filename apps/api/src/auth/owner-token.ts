import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { readText, writeDurably } from '@lemming/base/files.js';
import { withLock } from '@lemming/base/lock.js';
import { Refusal } from '@lemming/base/refusal.js';
import type { Options } from '../options.js';
import { serverFiles } from '../server-files.js';
import { newSecret } from './secrets.js';

export const OWNER_TOKEN = Symbol('owner token');

const SHORTEST_PUBLIC_TOKEN = 20;

/** LEMMING_TOKEN, or the token made at the first start. That one is kept whole, so that each start can print the link. */
export async function ownerToken(options: Options): Promise<string> {
  const files = serverFiles(options.home);
  mkdirSync(dirname(files.ownerToken), { recursive: true, mode: 0o700 });
  const given = options.env.LEMMING_TOKEN?.trim();
  const token =
    given ||
    (await withLock(files.credentialsLock, () => {
      const kept = readText(files.ownerToken)?.trim();
      if (kept) return kept;
      const made = newSecret();
      writeDurably(files.ownerToken, `${made}\n`, 0o600);
      return made;
    }));
  const refuse = (fault: string) => {
    const source = given ? 'LEMMING_TOKEN' : files.ownerToken;
    return new Refusal('invalid', `The token in ${source} ${fault}. Remove it, and a good one is made.`);
  };
  if (!/^[!-~]+$/.test(token)) throw refuse('has spaces or characters that a header cannot carry');
  const isPublic = options.tunnel !== undefined || options.publicOrigins.length > 0;
  if (isPublic && token.length < SHORTEST_PUBLIC_TOKEN) {
    throw refuse(`is too short for a public address (under ${SHORTEST_PUBLIC_TOKEN} characters)`);
  }
  return token;
}
