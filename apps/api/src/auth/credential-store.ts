import { statSync } from 'node:fs';
import * as z from 'zod';
import { readJson, writeJson } from '@lemming/base/files.js';
import { withLock } from '@lemming/base/lock.js';
import { Refusal } from '@lemming/base/refusal.js';
import { serverFiles } from '../server-files.js';

const digest = z.hash('sha256');

const credentialsSchema = z.object({
  version: z.literal(1),
  tokens: z.array(
    z.object({ name: z.string(), access: z.enum(['full', 'read']), created_at: z.number(), digest }),
  ),
  /** Browser logins. Each lasts only as long as the token that opened it. */
  sessions: z.array(z.object({ digest, token: digest, expires_at: z.number() })),
});

export type Credentials = z.infer<typeof credentialsSchema>;

const NONE: Credentials = { version: 1, tokens: [], sessions: [] };

/** The hashes of named tokens and sessions. `lemming token` and other servers write the same file. */
export class CredentialStore {
  readonly file: string;
  private readonly lockFile: string;
  private cached?: { stamp: string; credentials: Credentials };

  constructor(home: string) {
    ({ credentials: this.file, credentialsLock: this.lockFile } = serverFiles(home));
  }

  read(): Credentials {
    const stat = statSync(this.file, { throwIfNoEntry: false });
    if (!stat) return NONE;
    const stamp = `${stat.ino} ${stat.size} ${stat.ctimeMs}`;
    if (this.cached?.stamp !== stamp) this.cached = { stamp, credentials: this.parse() };
    return this.cached.credentials;
  }

  update(change: (credentials: Credentials) => Partial<Credentials>): Promise<void> {
    return withLock(this.lockFile, () => {
      const credentials = this.parse();
      writeJson(this.file, { ...credentials, ...change(credentials) }, 0o600);
      this.cached = undefined;
    });
  }

  private parse(): Credentials {
    try {
      return readJson(this.file, credentialsSchema) ?? NONE;
    } catch (cause) {
      const remedy = 'Restore it, or delete it to revoke every named token.';
      throw new Refusal('unavailable', `Cannot read ${this.file}. ${remedy}`, { cause });
    }
  }
}
