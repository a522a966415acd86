import { Inject, Injectable } from '@nestjs/common';
import { now } from '@lemming/base/time.js';
import type { TokenAccess } from '@lemming/commands/host.js';
import { Options } from '../options.js';
import { CredentialStore } from './credential-store.js';
import { OWNER_TOKEN } from './owner-token.js';
import { digest, newSecret, sameDigest } from './secrets.js';
import { OWNER } from './tokens.js';

export const SESSION_SECONDS = 30 * 86_400;
/** For each token, so that the holder of one cannot log the others out. */
const MOST_SESSIONS = 20;

/** Who is calling. `token` and `session` are digests. */
export interface Identity {
  readonly name: string;
  readonly access: TokenAccess;
  readonly token: string;
  readonly session?: string;
}

/** Turns secrets into identities, and opens and ends browser sessions. */
@Injectable()
export class Identities {
  readonly store: CredentialStore;
  private readonly owner: Identity;

  constructor(@Inject(Options) { home }: Options, @Inject(OWNER_TOKEN) ownerToken: string) {
    this.store = new CredentialStore(home);
    this.owner = { name: OWNER, access: 'full', token: digest(ownerToken) };
  }

  ofToken(secret: string): Identity | undefined {
    return this.byToken(digest(secret));
  }

  ofSession(secret: string): Identity | undefined {
    return this.bySession(digest(secret));
  }

  /** False once it is revoked, logged out or expired. */
  holds({ token, session }: Identity): boolean {
    return (session ? this.bySession(session) : this.byToken(token)) !== undefined;
  }

  /** Returns the new session's secret. */
  async logIn({ token }: Identity): Promise<string> {
    const secret = newSecret();
    await this.store.update(({ sessions }) => {
      const live = sessions.filter((session) => session.expires_at > now());
      return {
        sessions: [
          ...live.filter((session) => session.token !== token),
          ...live.filter((session) => session.token === token).slice(1 - MOST_SESSIONS),
          { digest: digest(secret), token, expires_at: now() + SESSION_SECONDS },
        ],
      };
    });
    return secret;
  }

  logOut({ session }: Identity): Promise<void> {
    return this.store.update(({ sessions }) => ({
      sessions: sessions.filter((other) => other.digest !== session),
    }));
  }

  private byToken(token: string): Identity | undefined {
    if (sameDigest(token, this.owner.token)) return this.owner;
    const named = this.store.read().tokens.find((other) => sameDigest(other.digest, token));
    return named && { name: named.name, access: named.access, token };
  }

  private bySession(session: string): Identity | undefined {
    const found = this.store.read().sessions.find((other) => sameDigest(other.digest, session));
    const identity = found && found.expires_at > now() ? this.byToken(found.token) : undefined;
    return identity && { ...identity, session };
  }
}
