import { readdirSync, statSync } from 'node:fs';
import { join, parse } from 'node:path';
import { installed } from '@lemming/base/install.js';
import { readInside } from '@lemming/base/read-inside.js';
import { hasCode } from '@lemming/base/refusal.js';
import type { Hook } from './hook.js';

export interface HookFolders {
  readonly home: string;
  /** The project's folder. */
  readonly folder: string;
}

export interface HookFile extends Omit<Hook, 'stage' | 'enabled'> {
  /** From a name such as `70-lint.md`. */
  readonly number?: number;
}

/** The file of this name is no hook: it replaces the task's own prompt. */
export const TASK_TEMPLATE = 'taskrunner';

const MAX_BYTES = 2 ** 20;
/** What editors and people leave in a folder. Some mounts show every file as executable. */
const STRAY = /^[.#]|~$|^readme\b|\.(bak|orig|sample|disabled|txt|json|ya?ml|toml)$/i;

export function builtInHooksFolder(): string {
  return installed('libs', 'engine', 'hooks');
}

export function globalHooksFolder(home: string): string {
  return join(home, 'hooks');
}

/** The files of each hook by its name, with the one that wins first. */
export function hookFiles({ home, folder }: HookFolders): Map<string, HookFile[]> {
  const files = [
    ...filesIn(join(folder, '.lemming', 'hooks'), 'project', folder),
    ...filesIn(globalHooksFolder(home), 'global', parse(home).root),
    ...filesIn(builtInHooksFolder(), 'built-in', builtInHooksFolder()),
  ];
  const byName = new Map<string, HookFile[]>();
  for (const file of files) byName.set(file.name, [...(byName.get(file.name) ?? []), file]);
  return byName;
}

/** A hook's name as it is listed: `70-Lint.md` is `lint`. */
export function hookName(typed: string): string {
  return typed
    .trim()
    .toLowerCase()
    .replace(/^\d+-(?=.)/, '')
    .replace(/\.md$/, '');
}

/** An empty file switches off the hook of its name. */
export function isMask(file: HookFile): boolean {
  return !file.problem && file.text.trim() === '';
}

/** Links may lead anywhere within `root`. One that leads nowhere is no hook. */
function filesIn(folder: string, source: Hook['source'], root: string): HookFile[] {
  return (ifPresent(() => readdirSync(folder)) ?? []).sort().flatMap((entry): HookFile[] => {
    const path = join(folder, entry);
    const stats = STRAY.test(entry) ? undefined : ifPresent(() => statSync(path));
    const { name: stem, ext } = parse(entry);
    const kind = ext.toLowerCase() === '.md' ? 'prompt' : 'script';
    if (!stats?.isFile()) return [];
    const text = readInside(root, path, MAX_BYTES);
    const executable = (stats.mode & 0o111) !== 0;
    if (kind === 'script' && !executable && !text?.startsWith('#!')) return [];

    const digits = /^(\d+)-./.exec(stem)?.[1];
    const file = {
      name: hookName(stem),
      kind,
      source,
      path,
      number: digits ? Number(digits) : undefined,
    } as const;
    const unusable = (problem: string): HookFile[] => [{ ...file, text: '', problem: `${path} ${problem}` }];
    if (text === undefined)
      return unusable('cannot be read, or is a link out of the project. Put a copy in its place.');
    if (stats.size > MAX_BYTES) return unusable('is over the limit of 1 MB. Shorten it.');
    if (text.includes('\0')) return unusable('is not UTF-8 text. Save it as UTF-8.');
    if (kind === 'script' && !executable) return unusable('is not executable. Run `chmod +x` on it.');
    return [{ ...file, text }];
  });
}

function ifPresent<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP')) return undefined;
    throw error;
  }
}
