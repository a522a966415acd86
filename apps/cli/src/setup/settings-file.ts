import { readText, writeDurably } from '@lemming/base/files.js';
import { withLock } from '@lemming/base/lock.js';
import { type Settings, settingsFile } from '@lemming/base/operator.js';
import { isMap, parseDocument } from 'yaml';

function openSettings(home: string, key: keyof Settings) {
  const document = parseDocument(readText(settingsFile(home)) ?? '');
  const keys = isMap(document.contents) ? document.contents.items.map((pair) => String(pair.key)) : [];
  return { document, spelled: keys.find((typed) => typed.toLowerCase() === key) };
}

export function hasSetting(home: string, key: keyof Settings): boolean {
  return openSettings(home, key).spelled !== undefined;
}

/** Changes one key of the operator's config.yml, and keeps its comments. Load the operator first, to vet the file. */
export function saveSetting<Key extends keyof Settings>(
  home: string,
  key: Key,
  value: () => Settings[Key],
): Promise<void> {
  return withLock(`${settingsFile(home)}.lock`, () => {
    const { document, spelled = key } = openSettings(home, key);
    if (!isMap(document.contents)) Object.assign(document, { contents: document.createNode({}) });
    document.set(spelled, value());
    writeDurably(settingsFile(home), document.toString());
  });
}
