import stripAnsi from 'strip-ansi';

const EXCERPT_CHARS = 4000;
const LINE_CHARS = 400;

/** How node:test, TAP, Jest, Vitest, pytest, unittest, go and cargo name a failed test. */
const FAILED_TEST = [
  /^\s*not ok \d+ - (.+)$/,
  /^\s*[✖✕×] (?!failing tests:)(.+?)(?: \([\d.]+ ?m?s\))?$/,
  /^\s*● (.+ › .+)$/,
  /^\s*FAIL +(\S.*?)(?: \([\d.]+ s\))?$/,
  /^(?:FAILED|ERROR) (\S+)/,
  /^(?:FAIL|ERROR): (.+)$/,
  /^\s*--- FAIL: (\S+)/,
  /^test (\S+) \.\.\. FAILED$/,
];
const TROUBLE = /\b(error|fail(ed|ure)?|panic(ked)?|traceback|assert\w*)\b/i;

const linesOf = (output: string): string[] =>
  stripAnsi(output)
    .split(/\r?\n/)
    .map((line) => line.slice(0, LINE_CHARS));
const failedIn = (line: string): string | undefined =>
  FAILED_TEST.map((pattern) => pattern.exec(line)?.[1]).find((name) => name !== undefined);

export const failedTests = (output: string): string[] => [
  ...new Set(linesOf(output).flatMap((line) => failedIn(line) ?? [])),
];

/** The start of the first failure, and the summary at the end. */
export function excerpt(output: string): string {
  const lines = linesOf(output);
  const whole = lines.join('\n').trim();
  if (whole.length <= EXCERPT_CHARS) return whole;
  const named = lines.findIndex((line) => failedIn(line));
  const first = named >= 0 ? named : lines.findIndex((line) => TROUBLE.test(line));
  const rest = lines.slice(Math.max(0, first - 2)).join('\n');
  if (first < 0 || rest.length <= EXCERPT_CHARS) return `[…]\n${whole.slice(-EXCERPT_CHARS)}`;
  return `${rest.slice(0, EXCERPT_CHARS * 0.7)}\n[…]\n${whole.slice(-EXCERPT_CHARS * 0.3)}`;
}

/** Whether the test runner says that it found nothing to run. */
export function ranNoTests(output: string, code: number): boolean {
  const text = stripAnsi(output);
  if (/^(No tests found|No test files found)/m.test(text) && !/^\s*Tests?:? +\d/m.test(text)) return true;
  if (code === 5) return /no tests ran|^Ran 0 tests/m.test(text);
  if (code !== 0) return false;
  const counts = [...text.matchAll(/^(?:[#ℹ] tests|running|Ran) (\d+)\b/gm)];
  if (counts.length > 0) return counts.every(([, count]) => count === '0');
  return text.includes('[no test files]') && !/^ok\s/m.test(text);
}
