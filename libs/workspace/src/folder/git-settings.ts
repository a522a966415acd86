import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

/** Reads the fields of `git config --list --show-origin -z`, as run in `root`. */
export function readSettings(
  root: string,
  fields: readonly string[],
): { values: Map<string, string>; files: string[] } {
  const values = new Map<string, string>();
  const files = new Set(['.gitconfig', '.config/git/config'].map((name) => join(homedir(), name)));
  for (let at = 0; at < fields.length; at += 2) {
    const [key = '', ...lines] = fields[at + 1]?.split('\n') ?? [];
    const value = lines.length > 0 ? lines.join('\n') : 'true';
    values.set(key, value);
    const origin = /^file:(.+)/s.exec(fields[at] ?? '')?.[1];
    if (origin === undefined) continue;
    const file = resolve(root, origin);
    files.add(file);
    if (/^include(if\..+)?\.path$/.test(key))
      files.add(resolve(dirname(file), value.replace(/^~(?=\/)/, homedir)));
  }
  return { values, files: [...files] };
}
