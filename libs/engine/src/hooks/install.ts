import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join, parse } from 'node:path';
import { builtInHooksFolder, globalHooksFolder, hookName } from './hook-files.js';

/**
 * Links each built-in hook into the global folder. A hook that is there already stays and is reported as not
 * installed; a link that leads nowhere is replaced.
 */
export function installHooks(home: string): { path: string; installed: boolean }[] {
  const folder = globalHooksFolder(home);
  mkdirSync(folder, { recursive: true });
  const present = readdirSync(folder).filter((entry) => existsSync(join(folder, entry)));
  return readdirSync(builtInHooksFolder()).map((entry) => {
    const own = present.find((other) => hookName(parse(other).name) === hookName(entry));
    const path = join(folder, own ?? entry);
    if (own) return { path, installed: false };
    rmSync(path, { force: true });
    symlinkSync(join(builtInHooksFolder(), entry), path);
    return { path, installed: true };
  });
}
