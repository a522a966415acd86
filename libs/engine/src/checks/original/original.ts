import { posix } from 'node:path';
import type { Change, FileChange, Workspace } from '@lemming/workspace/workspace.js';
import { readFile } from '../source.js';
import { MAKEFILES } from '../toolchains/others.js';
import { partIn, type PutBack } from './parts.js';
import type { Reach } from './reach.js';
import { rustBlocks } from './rust.js';
import { kindOf, maySilenceOthers, type TestKind } from './test-files.js';

/** The new code under the old check. */
export interface Original {
  readonly commit: string;
  /** The changes that could have weakened the check, by path relative to the project. */
  readonly paths: readonly string[];
  /** One of them is to the check's definition, and not just to tests. */
  readonly redefined: boolean;
}

interface File extends FileChange {
  readonly inProject: string;
  read(side: 'base' | 'commit'): Promise<string>;
}

/** How a file goes back: whole, or to `text`. */
interface Undo {
  readonly file: File;
  readonly kind: TestKind;
  readonly text?: string;
  /** False for a plain addition, which is no reason to run the check again. */
  readonly matters: boolean;
}

/**
 * Undefined if the change leaves the check and the existing tests alone. Otherwise new tests are taken out too,
 * since they may need a changed helper, and may be what silences the old ones.
 */
export async function withOriginalCheck(
  workspace: Workspace,
  change: Change,
  reach: Reach,
): Promise<Original | undefined> {
  const files = change.files.map((file): File => {
    const inProject = posix.relative(`/${workspace.subfolder}`, `/${file.path}`);
    return {
      ...file,
      inProject,
      read: async (side) => (await readFile({ workspace, commit: change[side] }, inProject)) ?? '',
    };
  });
  // A package that is new as a whole has no old tests, and its script would fail without its new ones.
  const newPackages = files
    .filter(
      ({ kind, inProject }) => kind === 'added' && inProject.endsWith('/package.json') && !kindOf(inProject),
    )
    .map(({ path }) => `${posix.dirname(path)}/`);
  const asked = ({ kind, path, inProject }: File): boolean =>
    kind === 'added' && (reach.words.has(inProject) || newPackages.some((folder) => path.startsWith(folder)));

  const keepsRustTests = await keepsItsRustTests(files);
  const undos: Undo[] = [];
  for (const file of files.filter((each) => !asked(each))) {
    const undo = await undoOf(file, reach);
    if (undo) undos.push(keepsRustTests && isRustSource(file) ? { ...undo, matters: false } : undo);
  }
  const causes = undos.filter(({ matters }) => matters);
  if (causes.length === 0) return undefined;
  return {
    commit: await workspace.restore(
      change,
      undos.flatMap(({ file, text }) => (text === undefined ? file.path : [])),
      new Map(undos.flatMap(({ file, text }) => (text === undefined ? [] : [[file.path, text] as const]))),
    ),
    paths: causes.map(({ file }) => file.inProject),
    redefined: causes.some(({ kind }) => kind === 'settings'),
  };
}

async function undoOf(file: File, reach: Reach): Promise<Undo | undefined> {
  const { inProject } = file;
  const added = file.kind === 'added';
  // A Rust module counts only where a line declares it, and that line goes back if it is for tests.
  if (added && /(^|\/)src\/.*\.rs$/.test(inProject) && kindOf(inProject)) return undefined;
  // Make prefers these names, so a new one hides the Makefile.
  const hidesMakefile = added && MAKEFILES.slice(0, -1).includes(inProject);
  const kind = kindOf(inProject) ?? (hidesMakefile || reach.files.has(inProject) ? 'settings' : undefined);
  if (kind)
    return { file, kind, matters: !added || kind !== 'test' || maySilenceOthers(await file.read('commit')) };
  const putBack = partIn(inProject, reach.words);
  return putBack && undoPart(file, putBack);
}

async function undoPart(file: File, putBack: PutBack): Promise<Undo | undefined> {
  const [before, after] = [await file.read('base'), await file.read('commit')];
  const text = putBack(before, after);
  if (text === putBack(after, after)) return undefined;
  return {
    file,
    kind: isRustSource(file) ? 'test' : 'settings',
    text: file.kind === 'deleted' ? undefined : text,
    matters: true,
  };
}

const isRustSource = ({ inProject }: File): boolean => inProject.endsWith('.rs') && !kindOf(inProject);

/** Whether each test module is still there, word for word, if perhaps in another file. */
async function keepsItsRustTests(files: readonly File[]): Promise<boolean> {
  const modules = async (side: 'base' | 'commit'): Promise<string[]> => {
    const texts = await Promise.all(files.filter(isRustSource).map((file) => file.read(side)));
    return texts.flatMap(rustBlocks).flatMap(({ key, text }) => (key ? text.trim() : []));
  };
  const now = new Set(await modules('commit'));
  return (await modules('base')).every((module) => now.has(module));
}
