import { existsSync, statSync } from 'node:fs';
import { dirname, extname, join, resolve } from 'node:path';
import { globbySync } from 'globby';
import { readText } from '@lemming/base/files.js';
import { Refusal } from '@lemming/base/refusal.js';
import { type Language, LANGUAGES, type Sign, type Tool } from './tools.js';

export interface Step {
  readonly tool: Tool;
  /** Where it runs. */
  readonly folder: string;
  readonly ownSettings: boolean;
  readonly files: string[];
}

const NOT_SOURCE = ['node_modules', 'venv', 'vendor', 'site-packages'].map((name) => `**/${name}/**`);

/** Which tools check which files, and the named files that none can check. */
export function plan(paths: readonly string[]): { steps: Step[]; unsupported: string[] } {
  const steps: Step[] = [];
  const byFolder = new Map<string, Step[]>();
  const unsupported: string[] = [];
  for (const file of new Set(paths.flatMap(sourceFiles))) {
    const language = LANGUAGES.find(({ extensions }) => extensions.includes(extname(file).toLowerCase()));
    if (!language) {
      unsupported.push(file);
      continue;
    }
    const key = `${language.guides.join()} ${dirname(file)}`;
    const chosen =
      byFolder.get(key) ??
      choose(language, dirname(file)).map((step) => {
        const shared = steps.find(({ tool, folder }) => tool === step.tool && folder === step.folder);
        if (!shared) steps.push(step);
        return shared ?? step;
      });
    byFolder.set(key, chosen);
    for (const step of chosen) step.files.push(file);
  }
  return { steps, unsupported };
}

/** A folder and those above it, up to the repository's root. */
export function foldersUp(folder: string): string[] {
  const isTop = existsSync(join(folder, '.git')) || dirname(folder) === folder;
  return isTop ? [folder] : [folder, ...foldersUp(dirname(folder))];
}

function sourceFiles(path: string): string[] {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) throw new Refusal('not-found', `There is no file or folder "${path}". Check the path.`);
  if (!stats.isDirectory()) return [resolve(path)];
  const patterns = LANGUAGES.flatMap(({ extensions }) => extensions.map((extension) => `**/*${extension}`));
  return globbySync(patterns, {
    cwd: resolve(path),
    absolute: true,
    gitignore: true,
    followSymbolicLinks: false,
    ignore: NOT_SOURCE,
  }).sort();
}

/** For each job, the tool whose settings are nearest to the folder, or else the default. */
function choose(language: Language, start: string): Step[] {
  const folders = foldersUp(start);
  const root = folders.find((folder) => language.root && shows(folder, language.root)) ?? process.cwd();
  const candidates = [
    ...folders.flatMap((folder) =>
      language.configured
        .filter(({ signs }) => signs.some((sign) => shows(folder, sign)))
        .map((tool) => ({ tool, folder, ownSettings: true })),
    ),
    ...language.defaults.map((tool) => ({ tool, folder: root, ownSettings: false })),
  ];
  const covered = new Set<string>();
  return candidates.flatMap((candidate) => {
    if (candidate.tool.jobs.every((job) => covered.has(job))) return [];
    for (const job of candidate.tool.jobs) covered.add(job);
    return { ...candidate, files: [] };
  });
}

function shows(folder: string, [name, text]: Sign): boolean {
  return entriesOf(folder).some(
    (entry) => name.test(entry) && (!text || text.test(readText(join(folder, entry)) ?? '')),
  );
}

const listings = new Map<string, string[]>();

function entriesOf(folder: string): string[] {
  const entries =
    listings.get(folder) ?? globbySync('*', { cwd: folder, dot: true, deep: 1, suppressErrors: true });
  listings.set(folder, entries);
  return entries;
}
