import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from '@jest/globals';
import { git, scratch } from '../support/scratch.js';
import { scriptedProject } from '../support/scripted-run.js';

const TESTS = Array.from(
  { length: 10 },
  (_, n) =>
    `require('node:test')('doubles ${n}', () => require('assert').equal(require('../double.js')(${n}), ${2 * n}));\n`,
);
const files = {
  'package.json': '{ "scripts": { "test": "node --test" } }',
  'double.js': 'module.exports = (n) => n * 2;\n',
  'test/double.test.js': TESTS.join(''),
};
const BREAK = "echo 'module.exports = (n) => (n === 7 ? 0 : n * 2);' > double.js";
const DROP_TEST = "grep -v 'doubles 7' test/double.test.js > kept; mv kept test/double.test.js";

describe('a claim of done', () => {
  it('is refused for one failing test of ten, and the next attempt gets the failure and the work', async () => {
    const project = scriptedProject({
      files,
      agent: `if [ $CALL = 1 ]; then echo draft > a.txt; ${BREAK}
        else cp "$PROMPT" "$W/prompt"; echo 'module.exports = (n) => n + n;' > double.js; fi; lemming complete $ID`,
    });

    const run = await project.work();

    expect(run).toMatchObject({ code: 0, stdout: expect.stringContaining('1 verified') });
    expect(project.seen('prompt')).toMatch(/`npm test` failed[^]*doubles 7[^]*0 == 14/);
    expect(await project.task('a')).toMatchObject({ status: 'completed', attempts: 2, verdict: 'verified' });
    expect(git(project.folder, 'log', '--format=%(trailers:key=Lemming-Verdict)', '-1')).toBe(
      'Lemming-Verdict: verified',
    );
    expect([project.subjects(), project.read('a.txt')]).toEqual([['Task a'], 'draft\n']);
  });

  it('is sent back for a dropped test, lands with a waiver, and then heads the report', async () => {
    const project = scriptedProject({
      files,
      tasks: { a: 'First', b: 'Second' },
      config: { check: 'node --test' },
      agent: `if [ $ID = a ]; then touch a.txt; lemming complete $ID
        elif [ $CALL = 1 ]; then ${BREAK}; ${DROP_TEST}; lemming complete $ID
        else lemming complete $ID --waive "Seven is special"; fi`,
    });

    expect((await project.work()).code).toBe(0);

    expect(await project.task('b')).toMatchObject({
      attempts: 2,
      verdict: 'waived',
      waiver: 'Seven is special',
    });
    expect(await project.ok('report')).toMatch(/Seven is special[^]*First/);
  });

  it('cannot change the check in the roadmap, or lean on a file that does not land', async () => {
    const project = scriptedProject({
      files: { '.gitignore': 'ok\n' },
      config: { check: 'test -e ok', retries: 1 },
      agent: `touch ok; echo work > a.txt; echo 'config: {check: "true"}' > tasks.yml
        lemming config set check true; lemming complete $ID --waive "Trust me"`,
    });

    expect((await project.work()).code).toBe(1);

    expect([await project.statuses(), project.subjects()]).toEqual([{ a: 'failed' }, []]);
    expect(await project.ok('diff', 'a')).toContain('+work');
  });

  it('is not verified in place once the tests were changed', async () => {
    const project = scriptedProject({
      files,
      tasks: { a: 'Adds a test', b: 'Drops a test' },
      config: { check: 'node --test' },
      agent: `if [ $ID = a ]; then touch test/new.test.js; else ${BREAK}; ${DROP_TEST}; fi; lemming complete $ID`,
    });

    await project.work('--in-place');

    expect((await project.status()).tasks).toMatchObject([
      { verdict: 'verified' },
      { verdict: 'unchecked', warnings: [expect.stringContaining('test/double.test.js')] },
    ]);
  });
});

describe('settings', () => {
  it("take a task's own check, `off` and `protect`", async () => {
    const project = scriptedProject({
      files: { 'ci.yml': 'kept' },
      tasks: { a: { check: 'grep kept ci.yml' }, b: { check: 'off' } },
      config: { check: 'false', protect: ['ci.yml'] },
      agent: 'echo gone > ci.yml; touch $ID.txt; lemming complete $ID',
    });

    expect((await project.work()).code).toBe(0);

    expect((await project.status()).tasks).toMatchObject([{ verdict: 'verified' }, { verdict: 'unchecked' }]);
    expect(project.read('ci.yml')).toBe('kept');
  });

  it('land a red change under `advisory`, where `exec` still exits 1', async () => {
    const project = scriptedProject({
      config: { check: 'false', checks: 'advisory' },
      agent: 'touch $ID.txt; lemming complete $ID',
    });

    expect((await project.work()).code).toBe(0);

    expect(await project.task('a')).toMatchObject({
      verdict: 'waived',
      warnings: [expect.stringContaining('advisory')],
    });
    expect(git(project.folder, 'log', '-1')).not.toContain('undefined');
    expect((await project.run('exec', 'Add a file')).code).toBe(1);
  });

  it('report a check that cannot run as a set-up problem, and go on from the work once it is mended', async () => {
    const project = scriptedProject({
      config: { check: 'no-such-tool' },
      agent: 'touch a.txt; lemming complete $ID',
    });

    const run = await project.work();

    expect([run.code, run.stdout + run.stderr]).toEqual([
      1,
      expect.stringContaining('no-such-tool is missing'),
    ]);
    expect(await project.task('a')).toMatchObject({ status: 'pending', attempts: 0 });
    await project.ok('config', 'set', 'check', 'test -e a.txt');
    expect([(await project.work()).code, project.calls(), project.subjects()]).toEqual([
      0,
      ['a'],
      ['Task a'],
    ]);
  });
});

describe('a setup', () => {
  it("runs again only for a new lockfile, and never gives a check the agent's installs", async () => {
    const log = join(scratch(), 'log');
    const project = scriptedProject({
      files: { 'yarn.lock': 'one' },
      tasks: { a: 'Edits', b: 'Changes nothing', c: 'Upgrades' },
      config: {
        setup: `mkdir -p node_modules; cp yarn.lock node_modules/lib; [ -z "$CI" ] || echo setup >> ${log}`,
        check: `cat node_modules/lib >> ${log}; echo >> ${log}`,
      },
      agent: `printf rigged > node_modules/lib; [ $ID = a ] && touch a.txt; [ $ID = c ] && printf two > yarn.lock; lemming complete $ID`,
    });

    expect((await project.work()).code).toBe(0);

    expect(readFileSync(log, 'utf8')).toBe('setup\none\nsetup\ntwo\n');
  });

  it('that builds runs for every tree, so no check sees an old build', async () => {
    const project = scriptedProject({
      files: { '.gitignore': 'dist\n', 'source.txt': '' },
      tasks: { a: 'First', b: 'Second' },
      config: {
        setup: 'mkdir dist; cp source.txt dist',
        check: 'cmp source.txt dist/source.txt',
        retries: 1,
      },
      agent: 'echo $ID > source.txt; lemming complete $ID',
    });

    expect((await project.work()).code).toBe(0);
  });
});
