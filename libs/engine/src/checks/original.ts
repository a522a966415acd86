import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Change, Workspace } from '@lemming/workspace/workspace.js';
import { readManifest } from './manifest.js';

const TEST_FILE =
  /(^|\/)(tests?|specs?|__tests__|__snapshots__|__mocks__|testdata|fixtures)\/|[._-](test|spec)s?\.\w+$|(^|\/)test([_-][^/]*)?\.\w+$/;
/** Files that tell a test runner what to run. A new one can narrow a check as well as a changed one. */
const RUNNER_SETTINGS =
  /(^|\/)((jest|vitest|playwright|ava)\.config\.\w+|\.mocharc\.\w+|\.npmrc|\.?pytest\.ini|tox\.ini|conftest\.py|(GNUm|[Mm])akefile)$/;
const MANIFEST_KEYS = ['scripts', 'jest', 'mocha', 'ava'];

/** The change with the check's definition and the existing tests as they were. Undefined if it left them alone. */
export async function withOriginalCheck(
  workspace: Workspace,
  change: Change,
  command: string,
): Promise<{ commit: string; paths: string[] } | undefined> {
  const named = new Set(command.split(/[\s;&|'"]+/).map((word) => posix.join(workspace.subfolder, word)));
  const paths = change.files
    .filter(
      ({ path, kind }) =>
        RUNNER_SETTINGS.test(path) || (kind !== 'added' && (TEST_FILE.test(path) || named.has(path))),
    )
    .map(({ path }) => path);

  const rewritten = new Map<string, string>();
  for (const { path, kind } of change.files) {
    if (kind === 'added' || posix.basename(path) !== 'package.json') continue;
    const inProject = posix.relative(`/${workspace.subfolder}`, `/${path}`);
    const read = async (commit: string) =>
      readManifest((await workspace.readFiles(commit, [inProject])).get(inProject) ?? '');
    const [before, after] = [await read(change.base), await read(change.commit)];
    if (!before) continue;
    // New dependencies stay, since the new code needs them.
    const old = {
      ...(after ?? before),
      ...Object.fromEntries(MANIFEST_KEYS.map((key) => [key, before[key]])),
    };
    const text = JSON.stringify(old, undefined, 2);
    if (!isDeepStrictEqual(JSON.parse(text), after)) rewritten.set(path, text);
  }
  if (paths.length + rewritten.size === 0) return undefined;
  return {
    commit: await workspace.restore(change, paths, rewritten),
    paths: [...paths, ...rewritten.keys()],
  };
}
