import { copyFileSync, lstatSync, mkdirSync, type Stats, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hasCode } from '@lemming/base/refusal.js';

/** Outranks every .gitattributes: bytes go in and come out as they are, and no filter runs. */
const VERBATIM = '* -text -filter -ident -working-tree-encoding\n';

export const BRANCH = 'refs/heads/work';

/** What `git init` makes, without its process and its sample hooks. HEAD comes last, and marks it whole. */
export function layOutRepository(gitDir: string, config = ''): void {
  for (const folder of ['objects/info', 'objects/pack', 'refs/heads', 'info']) {
    mkdirSync(join(gitDir, folder), { recursive: true });
  }
  const core = '[core]\nrepositoryformatversion = 0\nexcludesFile = /dev/null\nattributesFile = /dev/null\n';
  writeFileSync(join(gitDir, 'config'), core + config);
  writeFileSync(join(gitDir, 'info/attributes'), VERBATIM);
  writeFileSync(join(gitDir, 'HEAD'), `ref: ${BRANCH}\n`);
}

/** Git rereads the files that are not older than its index, so a copy must not look newer. */
export function copyIndex(from: string, to: string): void {
  const stats = statOf(from);
  if (!stats) return;
  copyFileSync(from, to);
  const second = Math.floor(stats.mtimeMs / 1000);
  utimesSync(to, second, second);
}

/** Changes whenever any process writes an index. */
export function stampOf(index: string): string {
  const stats = statSync(index, { bigint: true, throwIfNoEntry: false });
  return `${stats?.ino} ${stats?.size} ${stats?.mtimeNs}`;
}

/** Never follows a link. */
export function statOf(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path, { throwIfNoEntry: false });
  } catch (error) {
    if (hasCode(error, 'ENOTDIR')) return undefined;
    throw error;
  }
}
