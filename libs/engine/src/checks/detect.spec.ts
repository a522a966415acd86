import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { scratch, scratchRepo } from '../../../../test/support/scratch.js';
import { bench } from '../../../../test/support/workspace.js';
import { detectCommands } from './detect.js';

const manifest = (more: object = {}) =>
  JSON.stringify({ scripts: { test: 'jest' }, devDependencies: { jest: '30' }, ...more });
const NODE = { 'package.json': manifest() };
const PYTEST = '.venv/bin/python -m pytest';
const repository = bench(scratchRepo());

async function detect(files: Record<string, string>, config = {}) {
  const { workspace, attempt } = await repository;
  return detectCommands({ workspace, commit: (await attempt(files)).commit }, config);
}

describe('detection', () => {
  it.each<[Record<string, string>, string | undefined, string | undefined]>([
    [NODE, 'npm test', 'npm install --no-save'],
    [{ 'package.json': `\ufeff${manifest()}\r\n`, 'package-lock.json': '' }, 'npm test', 'npm ci'],
    [{ ...NODE, 'pnpm-lock.yaml': '' }, 'pnpm test', 'pnpm install --frozen-lockfile'],
    [
      { 'package.json': manifest({ packageManager: 'yarn@4.0.0' }), 'package-lock.json': '' },
      'yarn test',
      'yarn install',
    ],
    [
      { 'package.json': '{"scripts": {"test": "echo \\"No tests; none yet\\"", "//": ["A comment"]}}' },
      undefined,
      undefined,
    ],
    [{ 'package.json': '{"scripts": {"test": "echo Testing && tape"}}' }, 'npm test', undefined],
    [{ 'tests/test_a.py': '' }, 'python3 -m pytest', undefined],
    [{ 'examples/one/test_a.py': '' }, undefined, undefined],
    [{ 'requirements.txt': 'six', 'a/a_test.py': '' }, PYTEST, 'pytest -r requirements.txt'],
    [
      { 'pyproject.toml': '[project]\r\n[dependency-groups]\r\ndev = ["six"]\r\n', 'test_a.py': '' },
      PYTEST,
      '--group dev',
    ],
    [{ 'pyproject.toml': '[project]', 'uv.lock': '', 'test_a.py': '' }, PYTEST, 'uv sync'],
    [{ 'pyproject.toml': '[tool.poetry]', 'test_a.py': '' }, PYTEST, 'poetry install'],
    [{ 'Cargo.toml': '[package]\n[workspace]' }, 'cargo test --workspace --no-fail-fast', undefined],
    [
      { ...NODE, 'go.mod': '', 'go.sum': '', Makefile: 'test:' },
      'npm test && go test ./...',
      '&& go mod download',
    ],
    [{ Makefile: 'test := a\r\nlint check : all\r\n' }, 'make check', undefined],
  ])('finds in %j the check %s', async (files, check, setup) => {
    const found = await detect(files);

    expect([found.check, found.setup?.command]).toEqual([check, setup && expect.stringContaining(setup)]);
  });

  it("uses the lockfile of the workspace around a project, but not a stranger's", async () => {
    const root = scratchRepo({
      'one/pnpm-workspace.yaml': '',
      'one/pnpm-lock.yaml': '',
      'one/app/package.json': manifest(),
      'two/yarn.lock': '',
      'two/app/package.json': manifest(),
    });
    const checkIn = async (folder: string) => {
      const { workspace } = await bench(join(root, folder));
      return (await detectCommands({ workspace, commit: await workspace.snapshot() }, {})).check;
    };

    expect([await checkIn('one/app'), await checkIn('two/app')]).toEqual(['pnpm test', 'npm test']);
  });

  it("installs nothing unasked in the user's own folder", async () => {
    const folder = scratch({ ...NODE, 'requirements.txt': '', 'test_a.py': '', '.venv/pyvenv.cfg': '' });

    expect(await detectCommands({ folder }, {})).toEqual({ check: `npm test && ${PYTEST}` });
  });
});

describe("a setup's key", () => {
  it('changes with the dependencies and with nothing else', async () => {
    const key = async (files: Record<string, string>) => (await detect({ ...NODE, ...files })).setup?.key;
    const first = await key({});

    expect(await key({ 'a.js': '', 'package.json': manifest({ version: '2.0.0', scripts: {} }) })).toBe(
      first,
    );
    expect(await key({ 'package.json': manifest({ dependencies: { a: '1' } }) })).not.toBe(first);
    expect(await key({ 'packages/a/package.json': '{}' })).not.toBe(first);
  });

  it('follows any lockfile, and the files that it names, for a setup that is set', async () => {
    const key = async (files: Record<string, string>) =>
      (await detect(files, { setup: './get.sh' })).setup?.key;
    const keys = [
      await key({}),
      await key({ 'a.txt': '' }),
      await key({ 'get.sh': '' }),
      await key({ 'web/Gemfile.lock': '' }),
    ];

    expect(keys.map((each) => keys.indexOf(each))).toEqual([0, 0, 2, 3]);
    expect(await detect(NODE, { setup: 'OFF', check: ' ' })).toEqual({ check: 'npm test' });
  });
});
