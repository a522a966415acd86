import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

/** The part that this launcher starts, set by the build. */
declare const FIRST_PART: string;

type PartFunction = (
  module: { exports: unknown },
  require: NodeJS.Require,
  __filename: string,
  __dirname: string,
  loadPart: (name: string) => unknown,
  importPart: (name: string) => Promise<unknown>,
) => void;

const folder = join(__dirname, 'parts');
const loaded = new Map<string, unknown>();

/** Runs a bundle with V8's code cache, which takes about a third off the time of a short command. */
function loadPart(name: string): unknown {
  if (loaded.has(name)) return loaded.get(name);
  const filename = join(folder, `${name}.cjs`);
  const cacheFile = join(folder, `${name}.${process.versions.v8}.cache`);
  const cachedData = attempt(() => readFileSync(cacheFile));
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  // The build runs several commands with LEMMING_GROW_CACHE, and each adds the functions that it used.
  if (!cachedData || script.cachedDataRejected || process.env.LEMMING_GROW_CACHE) {
    // At exit, so that the cache also holds the functions that were compiled on demand.
    process.once('exit', () =>
      attempt(() => {
        writeFileSync(`${cacheFile}.${process.pid}`, script.createCachedData());
        renameSync(`${cacheFile}.${process.pid}`, cacheFile);
      }),
    );
  }
  const part = { exports: {} };
  const importPart = (other: string): Promise<unknown> =>
    import(pathToFileURL(join(folder, `${other}.mjs`)).href);
  (script.runInThisContext() as PartFunction)(part, require, filename, folder, loadPart, importPart);
  loaded.set(name, part.exports);
  return part.exports;
}

/** The cache only saves time: a missing one or a read-only install is no fault. */
function attempt<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

loadPart(FIRST_PART);
