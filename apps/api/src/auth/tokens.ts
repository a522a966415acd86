import { Refusal } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import type { Tokens } from '@lemming/commands/host.js';
import { CredentialStore } from './credential-store.js';
import { digest, newSecret } from './secrets.js';

/** The name of the token in the login link, which is not a named token and cannot be revoked like one. */
export const OWNER = 'owner';

const MOST_TOKENS = 200;

/** The named tokens. A running server sees a change at once, whichever process makes it. */
export function openTokens(home: string): Tokens {
  const store = new CredentialStore(home);
  const same = (one: string, other: string) => one.toLowerCase() === other.toLowerCase();
  return {
    list: () => store.read().tokens.map(({ name, access, created_at }) => ({ name, access, created_at })),

    async create(name, access) {
      const token = newSecret();
      const info = { name, access, created_at: now() };
      await store.update(({ tokens }) => {
        if (same(name, OWNER) || tokens.some((other) => same(other.name, name))) {
          throw new Refusal('conflict', `There is already a token named "${name}". Choose another name.`);
        }
        if (tokens.length >= MOST_TOKENS) {
          throw new Refusal('conflict', `There are already ${MOST_TOKENS} tokens. Revoke one first.`);
        }
        return { tokens: [...tokens, { ...info, digest: digest(token) }] };
      });
      return { ...info, token };
    },

    revoke: (name) =>
      store.update(({ tokens, sessions }) => {
        const revoked = tokens.find((token) => same(token.name, name));
        if (!revoked) {
          throw new Refusal(
            'not-found',
            `No named token is called ${JSON.stringify(name)}. List the tokens.`,
          );
        }
        return {
          tokens: tokens.filter((token) => token !== revoked),
          sessions: sessions.filter((session) => session.token !== revoked.digest),
        };
      }),
  };
}
