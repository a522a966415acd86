import type { IncomingMessage } from 'node:http';
import { Inject, Injectable } from '@nestjs/common';
import { parse as parseCookies } from 'cookie';
import { Refusal } from '@lemming/base/refusal.js';
import { GuessLimit } from './guess-limit.js';
import { Identities, type Identity } from './identities.js';
import { Origins } from './origins.js';

/** Browsers share cookies between the ports of a host, so each port has a name of its own. */
export function cookieName({ headers }: IncomingMessage): string {
  return ['lemming', URL.parse(`http://${headers.host}`)?.port].filter(Boolean).join('_');
}

/** What every REST request and WebSocket upgrade passes. Loopback earns no trust: a tunnel's traffic is loopback too. */
@Injectable()
export class Gate {
  private readonly guesses = new GuessLimit();
  private readonly admitted = new WeakMap<IncomingMessage, Identity>();

  constructor(
    @Inject(Identities) private readonly identities: Identities,
    @Inject(Origins) private readonly origins: Origins,
  ) {}

  async admit(request: IncomingMessage): Promise<Identity> {
    await this.origins.check(request);
    const { authorization, cookie = '' } = request.headers;
    const identity =
      authorization === undefined
        ? this.identities.ofSession(parseCookies(cookie)[cookieName(request)] ?? '')
        : this.byToken(request, /^bearer +(\S+)$/i.exec(authorization)?.[1] ?? '');
    if (identity) this.admitted.set(request, identity);
    return this.callerOf(request);
  }

  /** Refuses a request that was not admitted, so a route that is reached around the gate stays shut. */
  callerOf(request: IncomingMessage): Identity {
    const identity = this.admitted.get(request);
    if (identity) return identity;
    throw new Refusal(
      'unauthorized',
      request.headers.authorization === undefined
        ? 'This needs a token. Open the login link that the server printed, or set LEMMING_TOKEN to the token in it.'
        : 'That token is wrong or was revoked. Use the one in the login link that the server printed.',
    );
  }

  nameOf(request: IncomingMessage): string | undefined {
    return this.admitted.get(request)?.name;
  }

  private byToken(request: IncomingMessage, token: string): Identity | undefined {
    this.guesses.check(request);
    const identity = this.identities.ofToken(token);
    if (!identity) this.guesses.count(request, token);
    return identity;
  }
}
