import { hash, randomBytes, timingSafeEqual } from 'node:crypto';

/** The prefix lets secret scanners know it, and keeps it from starting with a dash. */
export function newSecret(): string {
  return `lem_${randomBytes(32).toString('base64url')}`;
}

/** A plain hash is enough: our secrets are 256 random bits, so there is nothing to guess. */
export function digest(secret: string): string {
  return hash('sha256', secret);
}

export function sameDigest(one: string, other: string): boolean {
  return timingSafeEqual(Buffer.from(one, 'hex'), Buffer.from(other, 'hex'));
}
