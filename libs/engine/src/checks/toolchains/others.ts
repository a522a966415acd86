import { readFile, type Source } from '../source.js';
import type { Toolchain } from './toolchain.js';

/** In the order in which make looks for them. */
export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile'];

const has = async (source: Source, path: string): Promise<boolean> =>
  (await readFile(source, path)) !== undefined;

// Go and cargo would download during the check by themselves, where a network fault would look like a failed test.

export const go: Toolchain = {
  name: 'go',
  lockfiles: /(^|\/)go\.(mod|sum|work)$/,
  check: async (source) => ((await has(source, 'go.mod')) ? 'go test ./...' : undefined),
  setup: async (source) =>
    (await has(source, 'go.sum')) && !(await has(source, 'vendor/modules.txt'))
      ? { command: 'go mod download' }
      : undefined,
};

export const cargo: Toolchain = {
  name: 'cargo',
  lockfiles: /(^|\/)Cargo\.(toml|lock)$/,
  async check(source) {
    const manifest = await readFile(source, 'Cargo.toml');
    if (manifest === undefined) return undefined;
    // A root package would otherwise be tested without its members.
    const whole = /^\[workspace\]/m.test(manifest) && !/^default-members/m.test(manifest);
    return `cargo test${whole ? ' --workspace' : ''} --no-fail-fast`;
  },
  setup: async (source) =>
    /^source = /m.test((await readFile(source, 'Cargo.lock')) ?? '') ? { command: 'cargo fetch' } : undefined,
};

export const make: Toolchain = {
  name: 'make',
  async check(source) {
    const rules = [...(await readMakefile(source)).matchAll(/^([^\s:=#][^:=#\n]*)::?(?![:=])/gm)];
    const targets = rules.flatMap(([, names = '']) => names.split(/\s+/));
    const target = ['test', 'tests', 'check'].find((name) => targets.includes(name));
    return target && `make ${target}`;
  },
};

export async function readMakefile(source: Source): Promise<string> {
  const texts = await Promise.all(MAKEFILES.map((name) => readFile(source, name)));
  return texts.find((text) => text !== undefined) ?? '';
}
