/** What a test runner says of its run. */
export interface Report {
  /** Absent if no runner that we know gave a summary. Skipped tests count as neither. */
  readonly tally?: { readonly passed: number; readonly failed: number };
  /** The names of what failed, with nothing in them that differs from run to run. */
  readonly failures: readonly string[];
}

/** The commands of the runners whose summaries are read. */
export const KNOWN_RUNNER = /\b(pytest|unittest|jest|vitest|mocha|(go|cargo) test|node\b.* --test)\b/;

const MAX_FAILURES = 5000;
const CUT_MARK = /^\[lemming: \d+ bytes of output cut here\]$/;
/** Monorepo tools put the package's name before each line. */
const PREFIX = /^(\S+ test: |\S+:test: )/;

/** Lines that hold "3 passed" and "1 failed", or leave one out where it is 0. */
const SUMMARIES = [
  /^(=+ )?(\d+ \w+(, \d+ [a-z ]+)*|no tests ran) in [\d.]+s/, // pytest
  /^Tests: +\d+ /, // Jest
  /^ +Tests +(\d+ |no tests)/, // Vitest
  /^test result: /, // cargo
  /^ {2}\d+ (passing|failing)\b/, // Mocha
];

/** Other lines, with what each adds to the passed and the failed. */
const COUNTS: readonly [RegExp, (first: number, second: number) => [number, number]][] = [
  [/^[#ℹ] pass +(\d+)$/, (count) => [count, 0]], // node --test, tape
  [/^[#ℹ] (?:fail|cancelled) +(\d+)$/, (count) => [0, count]],
  [/^Ran (\d+) tests? in /, (count) => [count, 0]], // unittest, whose next line corrects this
  [/^(?:OK|FAILED) \(.*skipped=(\d+)/, (count) => [-count, 0]],
  [/^FAILED \((?:failures=(\d+))?(?:, )?(?:errors=(\d+))?/, (one, other) => [-one - other, one + other]],
  // Go counts no tests, so its packages stand in for them.
  [/^\? +\t.*\[no test files\]$|^ok +\t.*\[no tests to run\]$/, () => [0, 0]],
  [/^ok +\t(?!.*\[no tests to run\])|^ *--- PASS: /, () => [1, 0]],
  [/^FAIL\t\S+\t[\d.]+s$|^ *--- FAIL: /, () => [0, 1]],
];

const FAILURES = [
  /^(?:FAILED|ERROR) (\S+\.py(?:::[^\s[]+(?:\[.*?\])?)?)(?: - .*)?$/, // pytest
  /^(?:FAIL|ERROR): (\w+ \(.+\))/, // unittest
  /^ *not ok \d+ (?:- )?(?!.*# TODO)(.+)/, // TAP
  /^ *✖ (?!failing tests:)(.+) \([\d.]+ms\)$/, // node --test
  /^ {2}● (?!Console$)(.+)/, // Jest
  /^ ?FAIL +(.+?)(?: \([\d.]+ m?s\))?$/, // Jest's files, Vitest
  /^ {4,}\d+\) (.+)/, // Mocha
  /^ *--- FAIL: (\S+)/, // Go
  /^FAIL\t(\S+(?: \[\w+ failed\])?)/,
  /^test (.+) \.\.\. FAILED$/, // cargo
  /^error: (could not compile `.+?`)/,
  /^(\S+: error TS\d+: .*)/, // tsc
];

/** Where a name stands, and which checkout it is in, change with no change to the test. */
const PLACE = /\(\d+,\d+\)| \(line \d+\)|(?<=^| )\/\S*\//g;

export const isFailureLine = (line: string): boolean => FAILURES.some((pattern) => pattern.test(line));

export function readReport(lines: readonly string[]): Report {
  const counts: [number, number][] = [];
  const failures: string[] = [];
  for (const line of lines.map((whole) => whole.replace(PREFIX, ''))) {
    if (SUMMARIES.some((pattern) => pattern.test(line)))
      counts.push([countIn(line, /(\d+) pass(ed|ing)/), countIn(line, /(\d+) fail(ed|ing)/)]);
    for (const [pattern, add] of COUNTS) {
      const match = pattern.exec(line);
      if (match) counts.push(add(Number(match[1] ?? 0), Number(match[2] ?? 0)));
    }
    const name = FAILURES.find((pattern) => pattern.test(line))?.exec(line)?.[1];
    if (name && failures.length < MAX_FAILURES) failures.push(name.replaceAll(PLACE, ''));
  }
  if (counts.length === 0 || lines.some((line) => CUT_MARK.test(line))) return { failures };
  const sum = (at: 0 | 1): number => counts.reduce((total, count) => total + count[at], 0);
  return { tally: { passed: sum(0), failed: sum(1) }, failures };
}

export const testsRun = ({ tally }: Report): number => (tally ? tally.passed + tally.failed : 0);

/** Tests in different files may share a name, so each earlier failure excuses one. */
export function newFailures(now: Report, before: Report): string[] {
  const excused = new Map<string, number>();
  for (const name of before.failures) excused.set(name, (excused.get(name) ?? 0) + 1);
  const added = now.failures.filter((name) => {
    const left = excused.get(name) ?? 0;
    excused.set(name, left - 1);
    return left <= 0;
  });
  return [...new Set(added)];
}

const countIn = (line: string, pattern: RegExp): number => Number(pattern.exec(line)?.[1] ?? 0);
