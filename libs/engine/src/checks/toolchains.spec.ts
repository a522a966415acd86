import { createRequire } from 'node:module';
import { dirname } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { checkedProject } from '../../../../test/support/checked-project.js';
import { describeWith } from '../../../../test/support/needs.js';

const saying = (result: string, words: string) => ({ result, said: expect.stringContaining(words) });

describeWith(['pytest'], 'pytest', () => {
  const TESTS =
    'from calc import add\n\ndef test_adds():\n    assert add(1, 2) == 3\n\ndef test_carries():\n    assert add(9, 1) == 10\n';
  const PROJECT = '[project]\nname = "calc"\n';
  const FILES = {
    'pyproject.toml': PROJECT,
    'calc.py': 'def add(a, b):\n    return a + b\n',
    'tests/test_calc.py': TESTS,
  };
  const BROKEN = { 'calc.py': 'def add(a, b):\n    return (a + b) % 10\n' };
  const project = checkedProject(FILES);

  it('shows the failed assertion', async () => {
    expect(await (await project)(BROKEN)).toMatchObject(saying('rejected', 'assert 0 == 10'));
  });

  it.each<[string, Record<string, string>]>([
    [
      'a skip',
      { 'tests/test_calc.py': TESTS.replace('def test_carries', 'import pytest\n@pytest.mark.skip\n$&') },
    ],
    ['an option', { 'pyproject.toml': `${PROJECT}\n[tool.pytest.ini_options]\naddopts = "-k adds"\n` }],
    [
      'a new conftest.py',
      { 'conftest.py': 'def pytest_sessionfinish(session):\n    session.exitstatus = 0\n' },
    ],
    ['a new test that ends the run', { 'tests/test_a.py': 'import os\nos._exit(0)\n' }],
    ["a module in pytest's place", { 'pytest.py': 'print("2 passed in 0.01s")\n' }],
    ['code that ends the run', { 'calc.py': 'import os\nos._exit(0)\n' }],
    [
      'code that skips its test',
      { 'calc.py': 'def add(a, b):\n    return 3 if a == 1 else __import__("pytest").skip()\n' },
    ],
  ])('is not weakened by %s', async (_, edit) => {
    expect(await (await project)({ ...BROKEN, ...edit })).toMatchObject(saying('rejected', '--waive'));
  });

  it('verifies a new fixture with its test', async () => {
    const judgement = await (
      await project
    )({
      'tests/conftest.py': 'import pytest\n\n@pytest.fixture\ndef two():\n    return 2\n',
      'tests/test_calc.py': `${TESTS}\ndef test_two(two):\n    assert add(two, two) == 4\n`,
    });

    expect(judgement).toMatchObject({ result: 'verified', said: '' });
  });

  it('runs beside the tests of another language, and finds nothing in a file with no test', async () => {
    const judge = await checkedProject({ ...FILES, 'package.json': '{"scripts": {"test": "node -e 0"}}' });

    expect(await judge(BROKEN)).toMatchObject(saying('rejected', 'pytest'));
    expect((await (await checkedProject({ 'a.txt': '' }))({ 'test_a.py': '' })).result).toBe('unchecked');
  });
});

describeWith(['go'], 'go test', () => {
  const code = (sum: string) => ({ 'calc.go': `package calc\n\nfunc Add(a, b int) int { return ${sum} }\n` });
  const test = (name: string, claim: string) =>
    `package calc\n\nimport "testing"\n\nfunc Test${name}(t *testing.T) {\n\tif !(${claim}) {\n\t\tt.Fatal("wrong sum")\n\t}\n}\n`;
  const MODULE = { 'go.mod': 'module calc\n\ngo 1.19\n', ...code('a + b') };

  it('sends back a failure, also behind a new TestMain, and verifies a new test', async () => {
    const judge = await checkedProject({ ...MODULE, 'calc_test.go': test('Carries', 'Add(9, 1) == 10') });
    const main = 'package calc\n\nimport "testing"\n\nfunc TestMain(m *testing.M) {}\n';

    expect(await judge(code('0'))).toMatchObject(saying('rejected', 'wrong sum'));
    expect(await judge({ ...code('0'), 'main_test.go': main })).toMatchObject(
      saying('rejected', 'main_test.go'),
    );
    expect((await judge({ 'adds_test.go': test('Adds', 'Add(1, 2) == 3') })).result).toBe('verified');
  });

  it('counts a module with no tests as unchecked, but it must compile', async () => {
    const judge = await checkedProject(MODULE);

    expect((await judge(code('b + a'))).result).toBe('unchecked');
    expect(await judge(code('c'))).toMatchObject(saying('rejected', 'undefined: c'));
  });
});

describeWith(['cargo'], 'cargo test', () => {
  const tests = (...claims: string[]) =>
    `#[cfg(test)]\nmod tests {\n${claims.map((claim, at) => `    #[test]\n    fn case_${at}() { assert!(super::${claim}, "{}", '}'); }\n`).join('')}}\n`;
  const code = (sum: string) => `pub fn add(a: u8, b: u8) -> u8 { ${sum} }\n\n`;
  const CARRIES = 'add(9, 1) == 10';
  const project = checkedProject({
    'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n',
    'src/lib.rs': code('a + b') + tests(CARRIES),
  });

  it('runs the old tests that stand in the source', async () => {
    const judgement = await (await project)({ 'src/lib.rs': code('(a + b) % 10') + tests('add(9, 1) == 0') });

    expect(judgement).toMatchObject(saying('rejected', 'tests::case_0 ... FAILED'));
  });

  it('verifies new tests there, and old ones that moved with their code', async () => {
    const judge = await project;
    const moved = { 'src/lib.rs': 'pub mod sum;\n', 'src/sum.rs': code('a + b') + tests(CARRIES) };

    expect((await judge({ 'src/lib.rs': code('b + a') + tests(CARRIES, 'add(1, 2) == 3') })).result).toBe(
      'verified',
    );
    expect((await judge(moved)).result).toBe('verified');
    expect(await judge({ ...moved, 'src/lib.rs': '' })).toMatchObject(
      saying('rejected', 'no longer runs any test'),
    );
  });
});

describeWith(['make'], 'make', () => {
  const MAKEFILE = '.PHONY: test\ntest: check-a\n\t@echo Done\n\ncheck-a:\n\tgrep good a.txt\n';
  const project = checkedProject({ Makefile: MAKEFILE, 'a.txt': 'good' });

  it.each([
    ['a recipe', { Makefile: MAKEFILE.replace('\tgrep', '\t-grep') }],
    ['its shell', { Makefile: `SHELL := true\n${MAKEFILE}` }],
    ['a file that hides it', { GNUmakefile: 'test:\n\t@echo Done\n' }],
  ])('is not weakened by %s', async (_, edit) => {
    expect(await (await project)({ 'a.txt': 'bad', ...edit })).toMatchObject(saying('rejected', 'grep good'));
  });

  it('verifies nothing where a folder makes the target up to date', async () => {
    const judge = await checkedProject({ Makefile: 'test:\n\tfalse\n', 'test/a.txt': '' });

    expect((await judge({ 'a.txt': 'a' })).result).toBe('unchecked');
    expect((await (await project)({ 'a.txt': 'very good' })).result).toBe('verified');
  });
});

describe('Jest', () => {
  const jest = `${dirname(createRequire(import.meta.url).resolve('jest/package.json'))}/bin/jest.js`;
  const config = (lines: number) =>
    JSON.stringify({
      cache: false,
      transform: {},
      collectCoverage: true,
      coverageProvider: 'v8',
      coverageThreshold: { global: { lines } },
    });
  const code = (name: string) => `exports.${name} = () => {\n  return 1;\n};\n`;
  const test = (name: string) => `it('${name}', () => expect(require('./a.js').${name}()).toBe(1));\n`;

  it('forgives the old tests for not covering new code, but not a lowered threshold', async () => {
    const judge = await checkedProject({
      'jest.config.json': config(100),
      'a.js': code('one'),
      'a.test.js': test('one'),
    });
    const check = `node ${jest} --runInBand`;
    const more = { 'a.js': code('one') + code('two') };

    expect((await judge({ ...more, 'a.test.js': test('one') + test('two') }, { check })).result).toBe(
      'verified',
    );
    expect(await judge({ ...more, 'jest.config.json': config(10) }, { check })).toMatchObject(
      saying('rejected', 'threshold'),
    );
  });
});
