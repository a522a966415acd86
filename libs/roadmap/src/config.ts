import { Refusal } from '@lemming/base/refusal.js';
import { quoted } from './faults.js';
import { DURATIONS, keyName } from './keys.js';
import { type Config, configSchema, type Roadmap } from './schema.js';
import { settingForms } from './typed-forms.js';

const LISTS: ReadonlySet<string> = new Set(['hooks', 'protect', 'fallback']);

/**
 * Sets one setting from the text that a person typed. An empty text or `default` restores the default.
 * A list is separated by commas, or is `none`.
 */
export function setConfig(roadmap: Roadmap, typedKey: string, text: string): Roadmap {
  const key = keyName(typedKey);
  if (!isSetting(key)) {
    const known = Object.keys(settingForms).join(', ');
    throw new Refusal('invalid', `Unknown setting ${quoted(typedKey)}. The settings are ${known}.`);
  }
  const settings = Object.entries({ ...roadmap.config, [key]: readSetting(key, text.trim()) });
  const config = configSchema.parse(Object.fromEntries(settings.filter(([, value]) => value !== undefined)));
  return { ...roadmap, config };
}

/** A duration as the file takes it, where a bare number is minutes. */
export function readMinutes(text: string): number {
  const read = settingForms.time_limit.safeParse(text);
  if (read.success) return read.data;
  throw new Refusal('invalid', `${quoted(text)} is not a duration. Give one such as 90s, 30m or 2h, or 0.`);
}

function isSetting(key: string): key is keyof Config {
  return Object.hasOwn(settingForms, key);
}

function readSetting(key: keyof Config, text: string): unknown {
  if (/^(default)?$/i.test(text) || (key === 'hooks' && /^(all|\*)$/i.test(text))) return undefined;
  if (LISTS.has(key) && /^(none|\[\])$/i.test(text)) return [];
  // lemming-cli takes a bare number here as seconds, and the file takes it as minutes.
  if (DURATIONS.has(key) && Number(text) > 0) {
    throw new Refusal('invalid', `Give ${key} a unit: ${text}s for seconds, ${text}m for minutes, or none.`);
  }
  const read = settingForms[key].safeParse(text);
  if (read.success) return read.data;
  throw new Refusal('invalid', `Cannot set ${key} to ${quoted(text)}: ${read.error.issues[0]?.message}.`);
}
