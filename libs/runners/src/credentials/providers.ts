import { Refusal } from '@lemming/base/refusal.js';
import type { Operator } from '@lemming/base/operator.js';
import type { ModelRoute } from '@lemming/queue/job.js';

export type ProviderName = 'anthropic' | 'openai' | 'google';

interface Provider {
  /** The variables that may hold a key, each with the header that carries it. The first that is set counts. */
  readonly keys: Readonly<Record<string, string>>;
  readonly urlVariable: string;
  readonly url: string;
  /** What an agent may call with the key. Files, batches and administration are left out. */
  readonly paths: readonly string[];
}

const PROVIDERS: Readonly<Record<ProviderName, Provider>> = {
  anthropic: {
    keys: { ANTHROPIC_API_KEY: 'x-api-key', ANTHROPIC_AUTH_TOKEN: 'authorization' },
    urlVariable: 'ANTHROPIC_BASE_URL',
    url: 'https://api.anthropic.com',
    paths: ['/v1/messages', '/v1/models'],
  },
  openai: {
    keys: { CODEX_API_KEY: 'authorization', OPENAI_API_KEY: 'authorization' },
    urlVariable: 'OPENAI_BASE_URL',
    url: 'https://api.openai.com/v1',
    paths: ['/responses', '/chat/completions', '/models'],
  },
  google: {
    keys: { GEMINI_API_KEY: 'x-goog-api-key', GOOGLE_API_KEY: 'x-goog-api-key' },
    urlVariable: 'GOOGLE_GEMINI_BASE_URL',
    url: 'https://generativelanguage.googleapis.com',
    paths: ['/v1beta/models', '/v1/models'],
  },
};

export interface ApiKey {
  readonly provider: ProviderName;
  readonly variable: string;
  readonly value: string;
  readonly route: ModelRoute;
}

export function keyVariable(provider: ProviderName): string {
  return provider === 'google' ? 'GEMINI_API_KEY' : `${provider.toUpperCase()}_API_KEY`;
}

export function findKey(provider: ProviderName, operator: Operator): ApiKey | undefined {
  const { keys, url, paths } = PROVIDERS[provider];
  for (const [variable, header] of Object.entries(keys)) {
    const value = readSecret(variable, operator);
    if (!value) continue;
    const credential = { header, value: header === 'authorization' ? `Bearer ${value}` : value };
    return {
      provider,
      variable,
      value,
      route: { upstream: ownUrl(provider, operator) ?? url, paths, credential },
    };
  }
  return undefined;
}

/** A pasted secret often ends in a space or a line break, which no header may hold. */
export function readSecret(variable: string, operator: Operator): string | undefined {
  const value = operator.env[variable]?.trim();
  if (value && !/^[!-~]+$/.test(value)) {
    throw new Refusal(
      'unavailable',
      `${variable} holds a space or a character that no key has. Paste it again.`,
    );
  }
  return value || undefined;
}

/** The address that the operator gave in place of the provider's. */
export function ownUrl(provider: ProviderName, operator: Operator): string | undefined {
  const { urlVariable, url } = PROVIDERS[provider];
  const value = operator.env[urlVariable]?.trim();
  if (!value) return undefined;
  if (!URL.canParse(value) || !/^https?:$/.test(new URL(value).protocol)) {
    throw new Refusal('unavailable', `${urlVariable} is not an http or https address. Write it like ${url}.`);
  }
  return value.replace(/\/+$/, '');
}
