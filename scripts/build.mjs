// Bundles the programs into dist/. The CLI loads only what a command uses, so it is cut into parts:
//   x.part.ts   a bundle of its own with its libraries inside, run with a code cache
//   x.host.ts   an ES module that may load libraries from node_modules (BullMQ, Ink); never used in a sandbox
// Load either with `await import('./x.part.js')`. Names are unique over the whole tree.
import { mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire, isBuiltin } from 'node:module';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { build } from 'esbuild';
import { warmCaches } from './warm-caches.mjs';

const root = resolve(import.meta.dirname, '..');
const dist = join(root, 'dist');
const LAUNCHERS = { 'lemming.cjs': 'cli', 'supervisor.cjs': 'supervisor', 'warm-caches.cjs': 'warm-caches' };

const sources = ['apps', 'libs'].flatMap((folder) =>
  readdirSync(join(root, folder), { recursive: true }).map((file) => join(root, folder, file)),
);
const nameOf = (path) => basename(path).split('.')[0];
const entries = (kind) =>
  Object.fromEntries(
    sources.filter((file) => file.match(/\.(\w+)\.tsx?$/)?.[1] === kind).map((file) => [nameOf(file), file]),
  );

const cutAtParts = {
  name: 'cut-at-parts',
  setup(bundler) {
    bundler.onResolve({ filter: /\.(part|host)\.js$/ }, ({ path, kind }) =>
      kind === 'dynamic-import' ? { path: basename(path), namespace: 'part' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'part' }, ({ path }) => ({
      contents: path.endsWith('.part.js')
        ? `module.exports = __loadPart('${nameOf(path)}');`
        : // A module that exports `then` is awaited by whoever imports it.
          `export const then = (resolve, reject) => __importPart('${nameOf(path)}').then(resolve, reject);`,
    }));
  },
};

// Parts take these from node_modules, and only when they are called: dockerode's SSH and gRPC clients, which few
// need, take longer to load than a task takes to run.
const ON_USE = {
  'docker-modem/lib/ssh.js': undefined,
  'dockerode/lib/session.js': undefined,
  'dockerode/lib/buildkit.js': 'followProgress',
};
const loadOnUse = {
  name: 'load-on-use',
  setup(bundler) {
    bundler.onResolve({ filter: /^on-use:/ }, ({ path }) => ({ path: path.slice(7), external: true }));
    for (const [file, name] of Object.entries(ON_USE)) {
      const member = name ? `.${name}` : '';
      const real = `require('on-use:${file}')${member}`;
      bundler.onLoad({ filter: new RegExp(`node_modules/${file}$`) }, () => ({
        contents: `module.exports${member} = (...args) => ${real}(...args);`,
      }));
    }
  },
};

// dockerode requires those clients as it loads, so even a host bundle has to take it in to leave them out.
const takeInDockerode = {
  name: 'take-in-dockerode',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ path, importer }) =>
      path === 'dockerode' ||
      (relative(root, importer).startsWith('node_modules') && !isBuiltin(path) && !path.startsWith('on-use:'))
        ? { path: createRequire(importer).resolve(path) }
        : undefined,
    );
  },
};

/** A module that is loaded when one of its members is first read. `load` is a `require` that is not bundled. */
const deferred = (request) => ({
  contents: `const load = require; module.exports = new Proxy({}, { get: (_, name) => load(${request})[name] });`,
});
const shortStart = {
  name: 'short-start',
  setup(bundler) {
    // A sandbox has no node_modules and takes no locks. The package's own search for its binary takes 10 ms.
    bundler.onLoad({ filter: /fs-native-extensions\/binding\.js$/ }, () =>
      deferred(
        '`fs-native-extensions/prebuilds/${process.platform}-${process.arch}/fs-native-extensions.node`',
      ),
    );
    // Commander needs it only for commands that are programs of their own, and it brings all of `net` along.
    bundler.onResolve({ filter: /^node:child_process$/ }, ({ path, importer }) =>
      importer.includes('node_modules/commander/') ? { path, namespace: 'deferred' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'deferred' }, ({ path }) => deferred(`'${path}'`));
    // It loads `worker_threads`, and `status` and `progress` never call it.
    bundler.onLoad({ filter: /node_modules\/write-file-atomic\/lib\/index\.js$/ }, ({ path, suffix }) =>
      suffix
        ? undefined
        : { contents: `exports.sync = (...args) => require('./${basename(path)}?real').sync(...args);` },
    );
  },
};

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20',
  write: false,
  logLevel: 'warning',
};

const asHost = {
  ...common,
  outdir: join(dist, 'parts'),
  outExtension: { '.js': '.mjs' },
  format: 'esm',
  keepNames: true,
  banner: { js: "const require = (await import('node:module')).createRequire(import.meta.url);" },
};
// With Nest inside, the services start in half the time and idle in a fifth less memory.
const { serve, worker, ...otherHosts } = entries('host');
/** Optional parts of Nest, and libraries that need their own files beside them. */
const OUTSIDE_SERVICES = [
  '@nestjs/microservices*',
  '@nestjs/platform-socket.io',
  'bullmq',
  'class-transformer',
  'class-validator',
  'cloudflared',
  'file-type',
  'fs-native-extensions',
  'ioredis',
  'msgpackr-extract',
];

// Node acts on an `--env-file` anywhere on its command line, so a project's NODE_OPTIONS could run code in our
// process. Only `--` stops that, and not every `env` can pass it, so the shell starts Node.
const SHEBANG = '#!/bin/sh\n":" //; exec node -- "$0" "$@"\n;';

const results = await Promise.all([
  build({
    ...common,
    entryPoints: entries('part'),
    outdir: join(dist, 'parts'),
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    minifyWhitespace: true,
    minifySyntax: true,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.dirname': '__dirname' },
    banner: { js: '(function (module, require, __filename, __dirname, __loadPart, __importPart) {' },
    footer: { js: '})' },
    plugins: [cutAtParts, loadOnUse, shortStart],
  }),
  build({
    ...asHost,
    entryPoints: { serve, worker },
    minifyWhitespace: true,
    minifySyntax: true,
    define: { __filename: 'import.meta.filename', __dirname: 'import.meta.dirname' },
    external: OUTSIDE_SERVICES,
    plugins: [loadOnUse],
  }),
  build({ ...asHost, entryPoints: otherHosts, packages: 'external', plugins: [takeInDockerode, loadOnUse] }),
  ...Object.entries(LAUNCHERS).map(([file, part]) =>
    build({
      ...common,
      entryPoints: ['apps/cli/src/launcher.ts'],
      outfile: join(dist, file),
      format: 'cjs',
      define: { FIRST_PART: JSON.stringify(part) },
      banner: { js: SHEBANG },
    }),
  ),
]).catch(() => process.exit(1));

// V8 matches a code cache to its source by length alone, so no cache may outlive a build.
rmSync(join(dist, 'parts'), { recursive: true, force: true });
for (const { path, contents } of results.flatMap((result) => result.outputFiles)) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, contents, { mode: basename(path) in LAUNCHERS ? 0o755 : 0o644 });
  renameSync(`${path}.new`, path);
}
warmCaches(join(dist, 'lemming.cjs'));
