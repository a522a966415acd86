import { readManifest } from './manifest.js';

export interface Toolchain {
  /** Files that say which dependencies the project has. Setup runs again when one of them changes. */
  readonly manifests: readonly string[];
  /** Other files that `commands` reads. */
  readonly settings?: readonly string[];
  commands(files: ReadonlyMap<string, string>, hasPythonTests: boolean): { check?: string; setup?: string };
}

const NPM_PLACEHOLDER = /no test specified/;

const node: Toolchain = {
  manifests: ['package.json', 'package-lock.json', 'npm-shrinkwrap.json', 'pnpm-lock.yaml', 'yarn.lock'],
  commands(files) {
    const text = files.get('package.json');
    if (text === undefined) return {};
    const manifest = readManifest(text);
    const test = manifest?.scripts?.test?.trim();
    const uses = (tool: string, lockfile: string): boolean =>
      files.has(lockfile) || manifest?.packageManager?.startsWith(`${tool}@`) === true;
    const tool = uses('pnpm', 'pnpm-lock.yaml') ? 'pnpm' : uses('yarn', 'yarn.lock') ? 'yarn' : 'npm';
    const locked = files.has('package-lock.json') || files.has('npm-shrinkwrap.json');
    const npmInstall = `npm ${locked ? 'ci' : 'install --no-package-lock'} --no-audit --no-fund`;
    const hasDependencies = [
      manifest?.dependencies,
      manifest?.devDependencies,
      manifest?.optionalDependencies,
      manifest?.workspaces,
    ].some((list) => list && Object.keys(list).length > 0);
    return {
      // A manifest that does not parse is the check's to report.
      check: !manifest || (test && !NPM_PLACEHOLDER.test(test)) ? `${tool} test` : undefined,
      setup: tool === 'npm' ? (hasDependencies ? npmInstall : undefined) : `${tool} install`,
    };
  },
};

const REQUIREMENTS = ['requirements.txt', 'requirements-dev.txt', 'requirements-test.txt'];

const python: Toolchain = {
  manifests: ['pyproject.toml', 'setup.py', 'setup.cfg', ...REQUIREMENTS],
  commands(files, hasPythonTests) {
    const wanted = REQUIREMENTS.filter((name) => files.has(name)).map((name) => `-r ${name}`);
    if (files.has('setup.py') || /^\[(project|tool\.poetry)\]/m.test(files.get('pyproject.toml') ?? ''))
      wanted.push("-e '.[test,tests,dev]'");
    const program = wanted.length > 0 ? '.venv/bin/python' : 'python3';
    return {
      check: hasPythonTests ? `${program} -m pytest` : undefined,
      setup:
        wanted.length > 0
          ? `python3 -m venv .venv && ${program} -m pip install -q pytest ${wanted.join(' ')}`
          : undefined,
    };
  },
};

const go: Toolchain = {
  manifests: ['go.mod', 'go.sum'],
  commands: (files) => (files.has('go.mod') ? { check: 'go test ./...' } : {}),
};

const cargo: Toolchain = {
  manifests: ['Cargo.toml', 'Cargo.lock'],
  commands: (files) => (files.has('Cargo.toml') ? { check: 'cargo test --no-fail-fast' } : {}),
};

const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

const make: Toolchain = {
  manifests: [],
  settings: MAKEFILES,
  commands(files) {
    const text = MAKEFILES.map((name) => files.get(name)).find((found) => found !== undefined) ?? '';
    const target = ['test', 'check'].find((name) => new RegExp(`^${name}\\s*:(?!=)`, 'm').test(text));
    return { check: target && `make ${target}` };
  },
};

/** The first that has a check gives the project's. */
export const TOOLCHAINS: readonly Toolchain[] = [node, python, go, cargo, make];
