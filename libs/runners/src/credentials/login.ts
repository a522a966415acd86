import { createHash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { isUnderCompose, type Operator } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import type { Launch } from '@lemming/queue/job.js';
import type { Credential, RunnerPlan } from '../runner.js';
import { type ApiKey, findKey, keyVariable, type ProviderName } from './providers.js';

/** What one attempt gets of a subscription. Unlike a key, it enters the sandbox. */
export type Lease = Partial<Pick<Launch, 'env' | 'files' | 'keepFiles' | 'loginFile'>> &
  Pick<RunnerPlan, 'secrets' | 'renew' | 'finish'>;

export interface Subscription {
  readonly source: string;
  /** Stays the same when its tokens are refreshed. */
  readonly account: string;
  lease(signal: AbortSignal): Promise<Lease>;
}

/** The ways in which an agent CLI can sign in. */
export interface LoginRules {
  /** The providers whose keys suit this model, best first. */
  providers(model: string | undefined): readonly ProviderName[];
  readonly subscription?: {
    find(operator: Operator): Subscription | undefined;
    /** The one-time step that makes it. */
    step(operator: Operator): string;
  };
  /** Paths in the user's home that show that the CLI was set up there. */
  readonly traces: readonly string[];
  /** Variables that move those. */
  readonly variables: readonly string[];
  /** Where it connects when it does not go through the gateway's model route. */
  readonly hosts: readonly string[];
}

export type Login =
  | { readonly kind: 'api-key'; readonly key: ApiKey }
  | { readonly kind: 'subscription'; readonly subscription: Subscription }
  | { readonly kind: 'host-login' };

export interface LoginRequest {
  readonly name: string;
  readonly rules: LoginRules;
  readonly operator: Operator;
  readonly model: string | undefined;
}

/** A subscription comes before a key, so that a key which is set for other tools is not billed by surprise. */
export function chooseLogin(request: LoginRequest): Login {
  const { name, rules, operator } = request;
  const { credential, sandbox } = operator.settings;
  const subscription = credential === 'api-key' ? undefined : rules.subscription?.find(operator);
  if (subscription) return { kind: 'subscription', subscription };
  for (const provider of usableProviders(request)) {
    const key = findKey(provider, operator);
    if (key) return { kind: 'api-key', key };
  }
  // A login may be in a keyring, where only the CLI can see it. If there is none, the CLI's answer says so.
  if (sandbox === 'none' && credential !== 'api-key') return { kind: 'host-login' };
  const problem = isSetUpOnHost(rules, operator)
    ? `${name} is set up on this machine, but its login does not enter the sandbox`
    : `${name} has no credential`;
  throw new Refusal('unavailable', `${problem}. ${loginRemedy(request)}`);
}

function usableProviders({ rules, operator, model }: LoginRequest): readonly ProviderName[] {
  return rules.subscription && operator.settings.credential === 'subscription' ? [] : rules.providers(model);
}

export function loginRemedy(request: LoginRequest): string {
  const { name, rules, operator } = request;
  const { credential, sandbox } = operator.settings;
  const keys = usableProviders(request).map(keyVariable).join(' or ');
  const compose = isUnderCompose(operator);
  const place = compose
    ? 'the .env beside compose.yaml and run `docker compose up -d`'
    : `the environment or in ${join(operator.home, '.env')}`;
  const ownLogin =
    sandbox === 'none' ? `sign in with ${name} itself` : 'use its own login with --sandbox none';
  const steps = [
    keys && `set ${keys} in ${place}`,
    credential !== 'api-key' && rules.subscription?.step(operator),
    credential !== 'api-key' && !compose && ownLogin,
  ];
  return `To sign in, ${steps.filter(Boolean).join(', or ') || 'unset the `credential` setting'}.`;
}

export function isSetUpOnHost(rules: LoginRules, { env }: Operator): boolean {
  return (
    rules.variables.some((variable) => env[variable]) ||
    rules.traces.some((path) => existsSync(join(env.HOME ?? homedir(), path)))
  );
}

export function describeLogin(name: string, login: Login): Credential {
  const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12);
  switch (login.kind) {
    case 'api-key': {
      const { provider, value, variable } = login.key;
      return { kind: login.kind, id: `${provider}-key-${digest(value)}`, source: variable };
    }
    case 'subscription': {
      const { account, source } = login.subscription;
      return { kind: login.kind, id: `${name}-subscription-${digest(account)}`, source };
    }
    case 'host-login':
      return { kind: login.kind, id: `${name}-host-login` };
  }
}
