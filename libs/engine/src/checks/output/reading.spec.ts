import { describe, expect, it } from '@jest/globals';
import { seeded } from '../../../../../test/support/seeded.js';
import { readExit } from './reading.js';
import { newFailures } from './report.js';

const read = (output: string, code = 1) => readExit({ kind: 'exited', code, output, seconds: 0 });

/** Each shortened from a real run of one test that passes, one that fails and one that is skipped. */
const RUNS = {
  'node --test': [
    '▶ sum\n  ✔ adds (0.87ms)\n  ✖ carries (1.10ms)\nℹ tests 3\nℹ pass 1\nℹ fail 1\nℹ cancelled 0\nℹ skipped 1',
    'carries',
  ],
  TAP: [
    '    ok 1 - adds\n    not ok 2 - carries\n    ok 3 - later # SKIP\n# tests 3\n# pass 1\n# fail 1',
    'carries',
  ],
  Jest: [
    'FAIL ./m.test.js (5.2 s)\n  ● sum › carries\nTest Suites: 1 failed, 1 total\nTests:       1 failed, 1 skipped, 1 passed, 3 total',
    'sum › carries',
  ],
  Vitest: [
    ' FAIL  m.test.js > sum > carries\n Test Files  1 failed (1)\n      Tests  1 failed | 1 passed | 1 skipped (3)',
    'm.test.js > sum > carries',
  ],
  Mocha: [
    '  sum\n    ✔ adds\n    1) carries\n    - later\n\n  1 passing (5ms)\n  1 pending\n  1 failing',
    'carries',
  ],
  pytest: [
    'FAILED test_a.py::test_carries[a - b] - assert 1 == 2\n===== 1 failed, 1 passed, 1 skipped in 0.02s =====',
    'test_a.py::test_carries[a - b]',
  ],
  unittest: [
    'FAIL: test_carries (test_a.Sum.test_carries)\nRan 3 tests in 0.000s\n\nFAILED (failures=1, skipped=1)',
    'test_carries (test_a.Sum.test_carries)',
  ],
  cargo: [
    'test src/lib.rs - f (line 1) ... FAILED\ntest result: FAILED. 1 passed; 1 failed; 1 ignored; 0 measured; 0 filtered out',
    'src/lib.rs - f',
  ],
};

describe('what a runner prints', () => {
  it.each(Object.entries(RUNS))('is read for %s, also with colours and CRLF', (_, [output = '', name]) => {
    const dressed = output.replaceAll(/^.+$/gm, '\u001b[31m$&\u001b[0m\r');

    for (const text of [output, dressed])
      expect(read(text)).toMatchObject({
        result: 'failed',
        tally: { passed: 1, failed: 1 },
        failures: expect.arrayContaining([name]),
      });
  });

  it.each([
    ['no-tests', 1, 'No tests found, exiting with code 1'],
    ['no-tests', 0, 'No tests found, exiting with code 0'],
    ['no-tests', 1, 'Error: No test files found: "test"'],
    ['no-tests', 5, '3 deselected in 0.00s'],
    ['no-tests', 0, '===== 3 skipped in 0.01s ====='],
    ['no-tests', 0, 'ok  \tex\t0.003s [no tests to run]\n?   \tex/b\t[no test files]'],
    ['failed', 1, 'No tests found, exiting with code 0\n1 problem (1 error)'],
    ['failed', 1, '?   \tex/b\t[no test files]\nFAIL\tex/c [build failed]'],
    ['failed', 2, 'ERROR test_a.py\n===== 1 error in 0.05s ====='],
    ['failed', 2, "make: *** No rule to make target 'a.o', needed by 'test'.  Stop."],
    ['failed', 1, `sh: 1: tool: not found\n${RUNS.TAP[0]}`],
    ['passed', 0, 'No tests found\nTests:       2 passed, 2 total'],
    ['passed', 0, 'ok  \tex\t(cached)\n?   \tex/b\t[no test files]'],
    ['could-not-run', 127, 'sh: 1: jest: not found'],
    ['could-not-run', 1, '/usr/bin/python3: No module named pytest'],
    ['could-not-run', 2, 'make: tool: No such file or directory\nmake: *** [Makefile:2: test] Error 127'],
  ])('counts as %s with code %d: %j', (result, code, output) => {
    expect(read(output, code).result).toBe(result);
  });

  it('shows a second failure of one name as new', () => {
    const [once, twice] = [read('not ok 1 - works'), read('not ok 3 - works\nnot ok 4 - works')];

    expect([newFailures(twice, once), newFailures(once, twice)]).toEqual([['works'], []]);
  });
});

describe('an excerpt', () => {
  it('holds the failure and the summary from among thousands of other lines', () => {
    const chatter = Array.from(
      { length: 3000 },
      (_, n) => `ok ${n} - works\nError: expected, and logged\n`,
    ).join('');

    const { output } = read(`${chatter}not ok 1 - carries\n  error: '0 == 10'\n${chatter}# fail 1\n`);

    expect(output).toMatch(/carries\n.*0 == 10[^]*# fail 1$/);
  });

  it('is short plain text, whatever was printed', () => {
    const random = seeded(1);
    const pieces = [
      ...Object.values(RUNS).flat(),
      '\n',
      '\r',
      '\0',
      '\u001b[',
      '\u001b]0;',
      '😀',
      ' ',
      '/',
      '(',
      '1, ',
    ];
    const piece = () => (pieces[Math.floor(random() * pieces.length)] ?? '').repeat(random() < 0.1 ? 500 : 1);

    for (let round = 0; round < 30; round++) {
      const { output } = read(Array.from({ length: 60 }, piece).join(''));

      expect(output.length).toBeLessThan(4500);
      expect(output).not.toMatch(/[^\P{Cc}\n\t]|\p{Cs}/u);
    }
  });
});
