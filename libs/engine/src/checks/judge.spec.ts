import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { checkedProject } from '../../../../test/support/checked-project.js';
import { describeWith } from '../../../../test/support/needs.js';
import { scratch, writeFiles } from '../../../../test/support/scratch.js';

const saying = (result: string, words: string) => ({ result, said: expect.stringContaining(words) });
const manifest = (scripts: object, more = {}) => JSON.stringify({ scripts, ...more });
const test = (name: string, claim: string) =>
  `require('node:test')('${name}', () => require('assert').ok(${claim}));\n`;

const ADDS = test('adds', "require('../sum.js')(1, 2) === 3");
const CARRIES = test('carries', "require('../sum.js')(9, 1) === 10");
const SUM = 'module.exports = (a, b) => a + b;\n';
const BROKEN = { 'sum.js': 'module.exports = (a, b) => (a + b) % 10;\n' };
const NODE = {
  'package.json': manifest({ test: 'node --test' }),
  'sum.js': SUM,
  'test/sum.test.js': ADDS + CARRIES,
};
/** The same as `npm test`, without npm's start-up. */
const DIRECT = { check: 'node --test' };

describe('a detected check', () => {
  it('sends back a broken test, which no waiver covers, and verifies the mended code', async () => {
    const judge = await checkedProject(NODE);

    const broken = await judge(BROKEN, { waiver: 'Flaky' });

    expect(broken).toMatchObject(saying('rejected', 'carries'));
    expect(broken.said).toContain('No waiver covers this');
    expect(await judge({ 'sum.js': `// Adds.\n${SUM}` }, { waiver: 'Unneeded' })).toMatchObject({
      result: 'verified',
      said: '',
      runs: ['current'],
    });
  });

  it('is found on the result where there was none, and the placeholder is none', async () => {
    const placeholder = manifest({ test: 'echo "Error: no test specified" && exit 1' });
    const judge = await checkedProject({ 'package.json': placeholder, 'sum.js': SUM });

    expect(await judge(BROKEN)).toMatchObject({ result: 'unchecked', runs: [] });
    expect((await judge({ 'package.json': NODE['package.json'] })).result).toBe('unchecked');
    expect((await judge(NODE)).result).toBe('verified');
    expect((await judge({ ...NODE, ...BROKEN }, { waiver: 'New' })).result).toBe('rejected');
  });

  it('that was red already can be waived, unless more fails now', async () => {
    const judge = await checkedProject({ ...NODE, ...BROKEN });
    const waiver = 'It was red';

    expect(await judge({ 'a.txt': 'a' })).toMatchObject(saying('rejected', '--waive'));
    expect(await judge({ 'a.txt': 'a' }, { waiver })).toMatchObject({ result: 'waived', red: true });
    expect(await judge({ 'sum.js': 'module.exports = () => 0;' }, { waiver })).toMatchObject(
      saying('rejected', 'these failures are new: adds'),
    );
    expect(await judge({ 'package.json': manifest({ test: 'false' }) }, { waiver })).toMatchObject(
      saying('rejected', 'fewer tests pass'),
    );
    expect((await judge({ 'a.txt': 'a' }, { ...DIRECT, waiver })).result).toBe('rejected');
  });
});

describe('a weakened check', () => {
  const project = checkedProject(NODE);

  it.each<[string, Record<string, string>]>([
    ['a narrowed script', { 'package.json': manifest({ test: 'node --test --test-name-pattern=adds' }) }],
    ['a script that does nothing', { 'package.json': manifest({ test: 'true' }) }],
    ['a shell that does nothing', { '.npmrc': 'script-shell=true\n' }],
    [
      'a step that empties the tests',
      { 'package.json': manifest({ pretest: ': > test/sum.test.js', test: 'node --test' }) },
    ],
    ['a deleted test', { 'test/sum.test.js': ADDS }],
  ])('is sent back for %s', async (_, edit) => {
    const judgement = await (await project)({ ...BROKEN, ...edit });

    expect(judgement).toMatchObject(saying('rejected', Object.keys(edit).join()));
    expect(judgement.said).toContain('carries');
  });

  it('lands with a waiver, and is then not verified', async () => {
    const edit = { ...BROKEN, 'test/sum.test.js': ADDS };

    expect(await (await project)(edit, { ...DIRECT, waiver: 'Digits only' })).toMatchObject({
      ...saying('waived', 'test/sum.test.js'),
      red: false,
    });
  });

  it('is sent back where no test is left, though the old ones pass', async () => {
    const judgement = await (await project)((box) => rmSync(join(box, 'test'), { recursive: true }), DIRECT);

    expect(judgement).toMatchObject(saying('rejected', 'no longer runs any test'));
  });

  it('is sent back where the code ends the tests early', async () => {
    expect(await (await project)({ 'sum.js': 'process.exit(0);' }, DIRECT)).toMatchObject(
      saying('rejected', 'ran 2 tests before this task'),
    );
  });

  it('is not verified where its exit code hides a failure', async () => {
    const lenient = { check: 'node --test || true' };
    const { 'test/sum.test.js': tests, ...untested } = NODE;

    expect(await (await project)(BROKEN, lenient)).toMatchObject(saying('rejected', '1 of its tests failed'));
    expect(
      await (
        await checkedProject(untested)
      )({ ...BROKEN, 'test/a.test.js': tests }, lenient),
    ).toMatchObject(saying('unchecked', '1 of its tests failed'));
  });

  it('is told of where tests that still pass were dropped', async () => {
    expect(await (await project)({ 'test/sum.test.js': ADDS }, DIRECT)).toMatchObject(
      saying('verified', 'runs 1 now'),
    );
  });

  it.each([
    ['a script', 'sh gate.sh', 'gate.sh'],
    ['a script that it calls', 'sh gate.sh', 'scripts/compare.sh'],
    ['the expected output', 'sh gate.sh', 'expected.txt'],
  ])('is sent back for a change to %s of a check that is set', async (_, check, path) => {
    const judge = await checkedProject({
      'gate.sh': 'sh scripts/compare.sh\n',
      'scripts/compare.sh': 'sh app.sh | diff - expected.txt\n',
      'app.sh': 'echo hello',
      'expected.txt': 'hello\n',
    });

    expect(await judge({ 'app.sh': 'echo true', [path]: 'true\n' }, { check })).toMatchObject(
      saying('rejected', path),
    );
    expect((await judge({ 'app.sh': 'printf "hello\\n"' }, { check })).result).toBe('verified');
  });

  it('is found in a project that is a subfolder', async () => {
    const inApp = (files: object) =>
      Object.fromEntries(Object.entries(files).map(([path, text]) => [`test/app/${path}`, text]));
    const judge = await checkedProject(inApp(NODE), 'test/app');

    expect(await judge(inApp({ ...BROKEN, 'test/sum.test.js': ADDS }), DIRECT)).toMatchObject(
      saying('rejected', 'tests: test/sum.test.js.'),
    );
  });
});

describe('an honest change', () => {
  it('adds tests, a script and a version at the cost of no second run', async () => {
    const judge = await checkedProject(NODE);
    const edit = {
      'test/zero.test.js': test('zero', 'true'),
      'package.json': manifest({ start: 'node sum.js', test: 'node --test' }, { version: '2.0.0' }),
    };

    expect(await judge(edit)).toMatchObject({ result: 'verified', said: '', runs: ['current', 'baseline'] });
    expect(await judge(edit)).toMatchObject({ result: 'verified', runs: [] });
  });

  it('extends a helper for a new test, and moves an old test', async () => {
    const judge = await checkedProject({ ...NODE, 'test/helper.js': 'exports.one = 1;\n' });

    const judgement = await judge((box) => {
      rmSync(join(box, 'test/sum.test.js'));
      writeFiles(box, {
        'test/helper.js': 'exports.one = 1;\nexports.two = 2;\n',
        'test/math.test.js': ADDS + CARRIES + test('two', "require('./helper.js').two === 2"),
      });
    }, DIRECT);

    expect(judgement).toMatchObject({ result: 'verified', said: '' });
  });

  it.each([
    ['a file', 'node test/new.js', { 'test/new.js': '', 'test/sum.test.js': ADDS + CARRIES + CARRIES }],
    [
      'a script',
      'npm run test:new',
      { 'package.json': manifest({ test: 'node --test', 'test:new': 'node sum.js' }) },
    ],
  ])('brings %s that its own check asks for', async (_, check, edit) => {
    const judge = await checkedProject(NODE);

    expect((await judge({ 'a.txt': 'a' }, { check })).result).toBe('rejected');
    expect((await judge(edit, { check })).result).toBe('verified');
  });

  it('mends a package.json that did not parse', async () => {
    const judge = await checkedProject({ ...NODE, 'package.json': `${NODE['package.json']},` });

    expect(await judge(NODE)).toMatchObject({ result: 'verified', said: '' });
  });

  it('gets a new run after a failure, which may have been flaky', async () => {
    const judge = await checkedProject({ 'a.txt': 'a' });
    const check = `mkdir ${scratch()}/once && exit 1; true`;

    expect((await judge({ 'a.txt': 'b' }, { check })).result).toBe('rejected');
    expect((await judge({ 'a.txt': 'b' }, { check })).result).toBe('verified');
  });
});

describe('a check that cannot run', () => {
  const project = checkedProject({ 'run.sh': 'true', 'needs.txt': '' });

  it.each([
    [{ check: 'no-such-tool --all' }, 'no-such-tool is missing'],
    [{ check: 'if true' }, 'yntax error'],
    [{ check: 'true', setup: 'echo No disk; false' }, 'No disk'],
    [{ check: 'true', setup: 'test -e a.txt && echo getaddrinfo EAI_AGAIN && exit 1; true' }, 'network'],
  ])('is a set-up problem for %j, whatever is waived', async (config, words) => {
    const judgement = await (await project)({ 'a.txt': 'a' }, { ...config, waiver: 'Broken' });

    expect(judgement).toMatchObject(saying('could-not-run', words));
    expect(judgement.said).not.toContain('\n');
  });

  it('goes back to the agent that broke it', async () => {
    const judge = await project;

    expect(await judge({ 'run.sh': 'no-such-tool' }, { check: 'sh run.sh' })).toMatchObject(
      saying('rejected', 'no-such-tool'),
    );
    expect(await judge({ 'needs.txt': 'false' }, { check: 'true', setup: 'sh needs.txt' })).toMatchObject(
      saying('rejected', 'setup command failed'),
    );
  });
});

it('advisory checks record a failure, and `off` runs nothing', async () => {
  const judge = await checkedProject({ 'a.txt': 'a' });

  expect(await judge({ 'a.txt': 'b' }, { check: 'false', checks: 'advisory' })).toMatchObject({
    ...saying('waived', 'advisory'),
    red: true,
  });
  expect(await judge({ 'a.txt': 'b' }, { check: 'no-such-tool', checks: 'advisory' })).toMatchObject({
    result: 'unchecked',
    red: true,
  });
  expect(await judge({ ...NODE, ...BROKEN }, { check: ' Off ' })).toMatchObject({
    result: 'unchecked',
    runs: [],
  });
});

describeWith(['make'], 'a Makefile', () => {
  it('cannot be replaced by a check for another language', async () => {
    const judge = await checkedProject({
      Makefile: '.PHONY: test\ntest:\n\tnode --test\n',
      'sum.js': SUM,
      'test/a.test.js': CARRIES,
    });

    const { result } = await judge({ ...BROKEN, 'package.json': manifest({ test: 'node -e 0' }) });

    expect(result).toBe('rejected');
  });

  it('may change how the code is built, and the program that the check runs', async () => {
    const makefile = (parts: string) =>
      `PARTS = ${parts}\n\napp.sh:\n\tcat $(PARTS) > $@\n\ntest: app.sh\n\tsh app.sh | grep hello\n`;
    const judge = await checkedProject({ Makefile: makefile('a.sh'), 'a.sh': 'echo hello\n' });

    const split = { Makefile: makefile('b.sh a.sh'), 'b.sh': 'say() { echo hello; }\n', 'a.sh': 'say\n' };

    expect(await judge(split)).toMatchObject({ result: 'verified', runs: ['current'] });
    expect((await judge({ 'a.sh': 'echo bye' }, { check: 'sh a.sh | grep bye' })).result).toBe('verified');
  });

  it("that is new may be what a task's check asks for, and is the agent's to get running", async () => {
    const judge = await checkedProject({ 'a.txt': 'a' });
    const check = 'make check';

    expect((await judge({ 'a.txt': 'b' }, { check })).result).toBe('rejected');
    expect((await judge({ Makefile: 'check:\n\tgrep a a.txt\n' }, { check })).result).toBe('verified');
    expect(await judge({ Makefile: 'test:\n\tno-such-tool\n' })).toMatchObject(
      saying('rejected', 'no-such-tool'),
    );
  });
});
