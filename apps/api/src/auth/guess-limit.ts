import type { IncomingMessage } from 'node:http';
import ipaddr from 'ipaddr.js';
import { LRUCache } from 'lru-cache';
import { Refusal } from '@lemming/base/refusal.js';
import { digest } from './secrets.js';

export const GUESS_SECONDS = 60;
const MOST_GUESSES = 10;

/**
 * Limits the wrong tokens that one address may try. Only different ones count, so a script that repeats a
 * revoked token does not lock out its neighbours.
 */
export class GuessLimit {
  private readonly guesses = new LRUCache<string, Set<string>>({ max: 10_000, ttl: GUESS_SECONDS * 1000 });

  /** Call it before the token is looked at, or its answer would tell a right guess from a wrong one. */
  check(request: IncomingMessage): void {
    if (this.guesses.size === 0 || (this.guesses.get(sourceOf(request))?.size ?? 0) < MOST_GUESSES) return;
    throw new Refusal('rate-limited', 'Too many wrong tokens came from this address. Try again in a minute.');
  }

  count(request: IncomingMessage, token: string): void {
    const source = sourceOf(request);
    const tried = this.guesses.get(source);
    if (tried) tried.add(digest(token));
    else this.guesses.set(source, new Set([digest(token)]));
  }
}

/** Behind a tunnel every peer is local, and the caller is the last address that the tunnel added. */
function sourceOf({ socket, headers }: IncomingMessage): string {
  const parse = (text = '') => (ipaddr.isValid(text) ? ipaddr.process(text) : undefined);
  const peer = parse(socket.remoteAddress);
  const forwarded = parse(String(headers['x-forwarded-for']).split(',').at(-1)?.trim());
  const address = peer?.range() === 'unicast' ? peer : (forwarded ?? peer);
  // One IPv6 subscriber holds a whole /64.
  return address?.toByteArray().slice(0, 8).join('.') ?? '';
}
