/** Where a setup command can keep downloads, relative to the project. A fill keeps it, and it never lands. */
export const CACHE_FOLDER = '.lemming/cache';

/** Folders of installed dependencies. Untracked, they are neither copied in nor landed, and a fill keeps them. */
export const DEPENDENCY_FOLDERS = [
  'node_modules',
  'bower_components',
  '.pnpm-store',
  '.venv',
  '.tox',
  '.gradle',
  '*.egg-info',
  '.aider.tags.cache.*',
  CACHE_FOLDER,
];

/** Left out in the same way, but a fill removes them: Python trusts a stale one of the same second and size. */
export const BYTECODE_FOLDERS = ['__pycache__'];

/** Whatever its name, a folder that holds one of these is a virtualenv, or a cache such as cargo's `target`. */
export const DEPENDENCY_MARKERS = ['pyvenv.cfg', 'CACHEDIR.TAG'];

/** Dependencies and build caches in some projects and source in others. A fill keeps them where git ignores them. */
export const KEPT_IF_IGNORED = [
  'vendor',
  'target',
  'deps',
  '_build',
  'Pods',
  '.bundle',
  '.cache',
  '.turbo',
  '.dart_tool',
  '.next/cache',
  '.yarn/cache',
  '.yarn/unplugged',
  '.yarn/install-state.gz',
  '.pnp.cjs',
  '.pnp.loader.mjs',
];

/** In .gitignore form. With no closing slash, they also match a link to such a folder. */
export const DEPENDENCY_PATTERNS = [...DEPENDENCY_FOLDERS, ...BYTECODE_FOLDERS].map((name) => `**/${name}`);

/** A .gitignore pattern for exactly this path. */
export const patternFor = (path: string): string => `/${path.replaceAll(/[\\*?[ ]/g, '\\$&')}`;
