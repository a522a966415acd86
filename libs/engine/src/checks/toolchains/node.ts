import { type Manifest, readManifest } from '../manifest.js';
import { foldersAround, readFile, type Source } from '../source.js';
import type { Toolchain } from './toolchain.js';

const LOCKFILES = {
  'pnpm-lock.yaml': 'pnpm',
  'yarn.lock': 'yarn',
  'package-lock.json': 'npm',
  'npm-shrinkwrap.json': 'npm',
} as const;

const INSTALLS = {
  npm: {
    locked: 'npm ci --no-audit --no-fund',
    unlocked: 'npm install --no-save --no-audit --no-fund',
  },
  pnpm: {
    locked: 'pnpm install --frozen-lockfile --config.confirmModulesPurge=false',
    unlocked: 'pnpm install --no-lockfile --config.confirmModulesPurge=false',
  },
  yarn: { locked: 'yarn install --frozen-lockfile', unlocked: 'yarn install' },
};

const DEPENDENCY_FIELDS = [
  'dependencies',
  'devDependencies',
  'optionalDependencies',
  'peerDependencies',
  'workspaces',
];
const INSTALL_FIELDS = [...DEPENDENCY_FIELDS, 'overrides', 'resolutions', 'pnpm', 'packageManager'];
const INSTALL_SCRIPTS = ['preinstall', 'install', 'postinstall', 'prepare'];

export const node: Toolchain = {
  name: 'node',
  // The project's own package.json counts only by its `inputs`, so that a new version or script installs nothing.
  lockfiles:
    /\/package\.json$|(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-(lock|workspace)\.yaml|yarn\.lock|bun\.lockb?|\.npmrc|\.yarnrc(\.yml)?)$|^patches\/|\.prisma$/,

  async check(source) {
    const text = await readFile(source, 'package.json');
    const manifest = readManifest(text);
    // A manifest that does not parse is the check's to report.
    if (text === undefined || (manifest && testsNothing(manifest.scripts?.test))) return undefined;
    return `${(await packageManager(source, manifest)).tool} test`;
  },

  async setup(source) {
    const manifest = readManifest(await readFile(source, 'package.json'));
    if (!manifest) return undefined;
    const { tool, lock, above } = await packageManager(source, manifest);
    if (lock === undefined && !above && DEPENDENCY_FIELDS.every((field) => !manifest[field]))
      return undefined;
    const install = INSTALLS[tool][lock === undefined ? 'unlocked' : 'locked'];
    const withRoot = above && tool === 'npm' ? ' --include-workspace-root' : '';
    // Husky's hooks would be files outside node_modules, for which the setup would have to run every time.
    const noHooks = /husky/.test(JSON.stringify(manifest.scripts ?? '')) ? 'HUSKY=0 ' : '';
    return {
      command: noHooks + install + withRoot,
      inputs: [
        above && lock,
        ...INSTALL_FIELDS.map((field) => manifest[field]),
        ...INSTALL_SCRIPTS.map((script) => manifest.scripts?.[script]),
      ],
    };
  },
};

/** npm's placeholder, and any other script that only prints or exits. */
function testsNothing(script = ''): boolean {
  const commands = script.replaceAll(/'[^']*'|"[^"$`]*"/g, '').split(/&&|;/);
  return commands.every((command) => /^(echo\b[^|$`]*|true|:|exit( \d+)?|)$/.test(command.trim()));
}

/** By the project's lockfile, else by that of the workspace that it is part of. `packageManager` outranks both. */
async function packageManager(source: Source, manifest: Manifest | undefined) {
  for (const folder of ['', ...foldersAround(source)]) {
    const owner = folder ? readManifest(await readFile(source, `${folder}package.json`)) : manifest;
    if (
      folder &&
      !owner?.workspaces &&
      (await readFile(source, `${folder}pnpm-workspace.yaml`)) === undefined
    )
      continue;
    for (const [name, tool] of Object.entries(LOCKFILES)) {
      const lock = (pinnedTool(owner) ?? tool) === tool ? await readFile(source, folder + name) : undefined;
      if (lock !== undefined) return { tool, lock, above: folder !== '' };
    }
    if (folder)
      return { tool: pinnedTool(owner) ?? (owner?.workspaces ? 'npm' : 'pnpm'), above: true } as const;
  }
  return { tool: pinnedTool(manifest) ?? 'npm', above: false } as const;
}

const pinnedTool = (manifest: Manifest | undefined) =>
  Object.values(LOCKFILES).find((tool) => manifest?.packageManager?.startsWith(`${tool}@`));
