import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve } from 'node:path';
import picomatch from 'picomatch';
import { lemmingHome } from '@lemming/base/home.js';
import { DEPENDENCY_PATTERNS, patternFor } from '../dependencies.js';
import { IGNORE_FLAGS } from '../git/capture.js';
import type { WorkspaceOptions } from '../workspace.js';

/** The folder in which a landing prepares its files starts with this. */
export const STAGE_PREFIX = '.lemming-landing-';

const ENV_TEMPLATES = ['example', 'sample', 'template', 'dist'];
const OUR_FOLDERS = ['**/.lemming', `**/${STAGE_PREFIX}*`];

/** Letter case is ignored, because the user's file system may ignore it. */
const matcher = (globs: readonly string[]): ((path: string) => boolean) =>
  picomatch(
    globs.flatMap((glob) => [glob, `${glob}/**`]),
    { dot: true, nocase: true, flags: 'is' },
  );
const isInOurFolder = matcher(OUR_FOLDERS);
const isDependency = matcher(DEPENDENCY_PATTERNS);
const isEnvFile = (path: string): boolean =>
  /(^|\/)\.env(\.[^/]*)?$/i.test(path) && !ENV_TEMPLATES.some((kind) => path.endsWith(`.${kind}`));

/** What is not part of a project's code. Paths are relative to `root`. */
export class LeftOut {
  /** `tasks.yml` in the project's folder is always one: were an agent to add it, it would become the roadmap. */
  readonly roadmaps: readonly string[];
  /** For `git ls-files`: the untracked files that neither make a checkout dirty nor are copied in. */
  readonly ignoreFlags: readonly string[];
  private readonly stateFolders: readonly string[];
  /** In lower case. Were they to land, our next git command there would run what they name. */
  private readonly gitSettings: readonly string[];

  constructor(
    root: string,
    { folder, tasksFile, sharedDir }: WorkspaceOptions,
    gitSettings: readonly string[] = [],
  ) {
    const inRoot = (paths: readonly string[]): string[] =>
      [...new Set(paths.flatMap(spellings))]
        .map((path) => relative(root, path))
        .filter((path) => path !== '' && path !== '..' && !path.startsWith('../'));
    this.roadmaps = inRoot([tasksFile, join(folder, 'tasks.yml')]);
    this.gitSettings = inRoot(gitSettings).map((path) => path.toLowerCase());
    this.stateFolders = inRoot([sharedDir, lemmingHome()]).filter(
      (path) => !`${realpathSync(folder)}/`.startsWith(`${join(root, path)}/`),
    );
    const patterns = [
      ...OUR_FOLDERS,
      '.env',
      '.env.*',
      ...ENV_TEMPLATES.map((kind) => `!.env*.${kind}`),
      ...this.stateFolders.map(patternFor),
    ];
    this.ignoreFlags = [...IGNORE_FLAGS, ...patterns.map((pattern) => `--exclude=${pattern}`)];
  }

  /** A roadmap, or a lock, draft or editor's swap file beside it. */
  isRoadmap(path: string): boolean {
    const lower = path.toLowerCase();
    return this.roadmaps.some((roadmap) => {
      const { base: name, name: stem } = parse(roadmap.toLowerCase());
      if (!lower.includes(stem) || dirname(lower) !== dirname(roadmap).toLowerCase()) return false;
      if ([`${stem}.lock`, `${stem}.tmp`].includes(basename(lower))) return true;
      return /^\.?\0(~|\.(lock|tmp|new|sw[a-p]|\d+)(\W.*)?)?$/.test(basename(lower).replace(name, '\0'));
    });
  }

  /** Ours, whether git tracks it or not. */
  isOurs(path: string): boolean {
    return (
      this.isRoadmap(path) ||
      isInOurFolder(path) ||
      this.stateFolders.some((folder) => `${path}/`.startsWith(`${folder}/`)) ||
      this.roadmaps.some((roadmap) => roadmap.startsWith(`${path}/`))
    );
  }

  neverLands(path: string, untracked: boolean): boolean {
    const isSettings = this.gitSettings.some((file) => `${file}/`.startsWith(`${path.toLowerCase()}/`));
    return this.isOurs(path) || isSettings || (untracked && (isEnvFile(path) || isDependency(path)));
  }
}

/** Where a path is once the links above it are resolved and, if it is a link itself, where that leads. */
function spellings(path: string): string[] {
  const full = resolve(path);
  const above = dirname(full);
  const here = existsSync(above) ? join(realpathSync(above), basename(full)) : full;
  return existsSync(here) ? [here, realpathSync(here)] : [here];
}
