import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { readInside } from '@lemming/base/read-inside.js';
import { hasCode } from '@lemming/base/refusal.js';
import {
  BYTECODE_FOLDERS,
  DEPENDENCY_FOLDERS,
  DEPENDENCY_MARKERS,
  KEPT_IF_IGNORED,
} from '@lemming/workspace/dependencies.js';
import type { Workspace } from '@lemming/workspace/workspace.js';

const MAX_READ_BYTES = 8 * 2 ** 20;
const NOT_CODE = new Set([
  '.git',
  '.lemming',
  ...DEPENDENCY_FOLDERS,
  ...BYTECODE_FOLDERS,
  ...KEPT_IF_IGNORED,
]);

/** A project's files: a commit, or for `--in-place` the folder itself. Paths are relative to the project. */
export type Source = { readonly workspace: Workspace; readonly commit: string } | { readonly folder: string };

export async function readFile(source: Source, path: string): Promise<string | undefined> {
  return 'workspace' in source
    ? (await source.workspace.readFiles(source.commit, [path])).get(path)
    : readInside(source.folder, join(source.folder, path), MAX_READ_BYTES);
}

/** Every file, with a mark that changes when the file does. */
export async function listFiles(source: Source): Promise<ReadonlyMap<string, string>> {
  return 'workspace' in source ? source.workspace.listFiles(source.commit) : new Map(walk(source.folder, ''));
}

/** The folders above the project that belong to its repository, nearest first, such as `../`. */
export function foldersAround(source: Source): string[] {
  const subfolder = 'workspace' in source ? source.workspace.subfolder : '';
  return subfolder.split('/').flatMap((name, at) => (name ? '../'.repeat(at + 1) : []));
}

function* walk(root: string, folder: string): Generator<[string, string]> {
  try {
    const entries = readdirSync(join(root, folder), { withFileTypes: true });
    if (folder && entries.some(({ name }) => DEPENDENCY_MARKERS.includes(name))) return;
    for (const entry of entries) {
      const path = folder + entry.name;
      if (entry.isFile())
        yield [path, String(statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs)];
      else if (entry.isDirectory() && !NOT_CODE.has(entry.name)) yield* walk(root, `${path}/`);
    }
  } catch (error) {
    // Such as a database's folder, which belongs to another user.
    if (!hasCode(error, 'EACCES', 'ENOENT')) throw error;
  }
}
