import type { ProviderName } from '../credentials/providers.js';

const BY_NAME: Readonly<Record<ProviderName, RegExp>> = {
  anthropic: /^(anthropic\/|claude|sonnet|opus|haiku)/i,
  openai: /^(openai\/|gpt|o\d|4o)/i,
  google: /^(google\/|gemini|flash)/i,
};

/** For CLIs that serve several providers: the one that a model's name shows, or all if no model is named. */
export function providersOf(model: string | undefined): ProviderName[] {
  const all = ['anthropic', 'openai', 'google'] as const;
  return all.filter((provider) => model === undefined || BY_NAME[provider].test(model));
}

/** The providers that such a CLI most often has a login of its own for. */
export const COMMON_HOSTS = [
  'api.anthropic.com',
  'api.openai.com',
  'generativelanguage.googleapis.com',
  'openrouter.ai',
];
