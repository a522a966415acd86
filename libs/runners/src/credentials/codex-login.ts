import { join } from 'node:path';
import { readText, writeDurably } from '@lemming/base/files.js';
import { lock } from '@lemming/base/lock.js';
import { isUnderCompose, type Operator } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import { quote } from 'shlex';
import * as z from 'zod';
import { parseJson } from '../reading/json.js';
import type { Lease, LoginRules } from './login.js';

const IN_HOME = '.codex/auth.json';

const loginSchema = z.object({
  tokens: z.object({
    id_token: z.string().min(1),
    access_token: z.string().min(1),
    refresh_token: z.string().min(1),
    account_id: z.string().nullish(),
  }),
});

const loginFile = (operator: Operator): string => join(operator.home, 'codex', 'auth.json');

function step(operator: Operator): string {
  if (isUnderCompose(operator)) return 'copy in a codex login as docs/self-hosting.md shows';
  const folder = quote(join(operator.home, 'codex'));
  return `run \`mkdir -p ${folder} && CODEX_HOME=${folder} codex login\``;
}

/**
 * A refresh token works once. So the service has a login of its own, apart from the user's, and lends it to
 * one attempt at a time.
 */
export const codexLogin: LoginRules['subscription'] = {
  step,
  find(operator) {
    const source = loginFile(operator);
    if (readText(source) === undefined) return undefined;
    const account = readLogin(operator).tokens.account_id ?? source;
    return { source, account, lease: (signal) => lend(operator, signal) };
  },
};

function readLogin(operator: Operator): z.infer<typeof loginSchema> & { text: string } {
  const text = readText(loginFile(operator)) ?? '';
  const login = parseJson(text, loginSchema);
  if (login) return { ...login, text };
  throw new Refusal(
    'unavailable',
    `${loginFile(operator)} is not a ChatGPT login. Delete it, or ${step(operator)}.`,
  );
}

async function lend(operator: Operator, signal: AbortSignal): Promise<Lease> {
  const file = loginFile(operator);
  const held = await lock(`${file}.lock`, signal);
  try {
    const { text, tokens } = readLogin(operator);
    let kept = text;
    // The agent could write the file, and the operator may have signed in anew meanwhile.
    const renew = (login: string): void => {
      const refreshed = parseJson(login, loginSchema);
      const sameAccount = refreshed && refreshed.tokens.account_id === tokens.account_id;
      if (!sameAccount || login === kept || readText(file) !== kept) return;
      writeDurably(file, login, 0o600);
      kept = login;
    };
    return {
      files: { [IN_HOME]: text },
      keepFiles: [IN_HOME],
      loginFile: IN_HOME,
      secrets: [tokens.id_token, tokens.access_token, tokens.refresh_token],
      renew,
      async finish({ [IN_HOME]: returned = kept }) {
        try {
          renew(returned);
        } finally {
          held.release();
        }
      },
    };
  } catch (error) {
    held.release();
    throw error;
  }
}
