import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readInside } from '@lemming/base/read-inside.js';
import type { Workspace } from '@lemming/workspace/workspace.js';

const MAX_READ_BYTES = 8 * 2 ** 20;

/** A project's files: a commit, or for `--in-place` the folder itself. */
export type Source = { readonly workspace: Workspace; readonly commit: string } | { readonly folder: string };

/** Text by path relative to the project. A missing file is left out. */
export async function readFiles(source: Source, paths: readonly string[]): Promise<Map<string, string>> {
  if ('workspace' in source) return source.workspace.readFiles(source.commit, paths);
  return new Map(
    paths.flatMap((path) => {
      const text = readInside(source.folder, join(source.folder, path), MAX_READ_BYTES);
      return text === undefined ? [] : [[path, text] as const];
    }),
  );
}

/** A folder is listed two levels deep only, since nothing says which of its folders hold dependencies. */
export async function listFiles(source: Source): Promise<string[]> {
  if ('workspace' in source) return source.workspace.listFiles(source.commit);
  return readdirSync(source.folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() && !entry.name.startsWith('.')
      ? readdirSync(join(source.folder, entry.name)).map((name) => `${entry.name}/${name}`)
      : [entry.name],
  );
}
