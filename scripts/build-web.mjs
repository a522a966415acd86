// Exports the dashboard into dist/web. It needs no network, and does nothing while its inputs are unchanged.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { cpSync, existsSync, readFileSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { build } from 'esbuild';

process.chdir(resolve(import.meta.dirname, '..'));
const APP = 'apps/web';
const OUTPUT = 'dist/web';
const STAMP = 'dist/web.sha256';

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && !/\.spec\.tsx?$/.test(entry.name))
    .map((entry) => join(entry.parentPath, entry.name));

/** The dashboard's own files, and those of libs/ that it loads at run time. */
async function inputs() {
  const sources = ['src', 'public'].flatMap((folder) => filesIn(join(APP, folder)));
  const { metafile } = await build({
    absWorkingDir: process.cwd(),
    entryPoints: sources.filter((file) => /\.tsx?$/.test(file)),
    bundle: true,
    packages: 'external',
    external: ['*.css'],
    format: 'esm',
    outdir: OUTPUT,
    write: false,
    metafile: true,
  }).catch(() => process.exit(1));
  const settings = ['next.config.mjs', 'postcss.config.mjs', 'tsconfig.json', 'tsconfig.next.json'].map(
    (name) => join(APP, name),
  );
  const tools = ['package-lock.json', 'scripts/build-web.mjs'].filter(existsSync);
  return [...new Set([...sources, ...Object.keys(metafile.inputs), ...settings, ...tools])].sort();
}

const hash = createHash('sha256');
for (const file of await inputs()) hash.update(`${file}\0`).update(readFileSync(file));
const digest = hash.digest('hex');
if (existsSync(OUTPUT) && existsSync(STAMP) && readFileSync(STAMP, 'utf8') === digest) process.exit(0);

const next = createRequire(import.meta.url).resolve('next/dist/bin/next');
const result = spawnSync(process.execPath, [next, 'build', APP], {
  encoding: 'utf8',
  env: { ...process.env, NODE_ENV: 'production', NEXT_TELEMETRY_DISABLED: '1' },
});
if (result.status !== 0) {
  process.stderr.write(`${result.stdout}${result.stderr}The dashboard did not build.\n`);
  process.exit(1);
}

// Swapped in whole, so that a running server never reads half of a build.
rmSync(`${OUTPUT}.new`, { recursive: true, force: true });
cpSync(join(APP, 'out'), `${OUTPUT}.new`, { recursive: true });
rmSync(OUTPUT, { recursive: true, force: true });
renameSync(`${OUTPUT}.new`, OUTPUT);
writeFileSync(STAMP, digest);
