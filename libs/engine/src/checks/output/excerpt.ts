import { isFailureLine } from './report.js';

/** Characters. */
const ROOM = { failed: 3500, passed: 600 };
/** The share of the room that is kept for the end, where runners sum up. */
const END_SHARE = 0.25;
const LINES_BEFORE = 2;
const LINES_AFTER = 14;

/** Tests that passed, and stack frames that are not the project's. */
const NOISE =
  /^\s*(✓|✔|ok \d|ok +\t|PASS\b|--- PASS|=== RUN|# Subtest|duration_ms|Compiling |Download(ed|ing) )|^test .* \.\.\. ok$| PASSED\b|^\s+at .*(node:|node_modules\/|\/rustc\/)|\(node:[^)]*\)$|^ +\d+: (core|std|__rustc)::/;
const SIGN_OF_FAILURE =
  /^E {3}|^_{3,} .* _{3,}$|^panic: | panicked at |^Traceback |^\s*(\w*Error|error)\b|\b(FAIL(ED|URE)?|error:)|^ {2}\d+\) /;

/** The part of a check's output that shows its result: the first failures in their context, and the end. */
export function excerpt(output: readonly string[], passed: boolean): string {
  const room = passed ? ROOM.passed : ROOM.failed;
  const whole = output.join('\n').trim();
  if (whole.length <= room) return whole;

  const lines = output.filter((line) => line !== '' && !NOISE.test(line));
  const chosen = new Set<number>();
  let used = 0;
  const take = (at: number, limit: number): boolean => {
    const line = lines[at];
    if (line === undefined || chosen.has(at)) return true;
    if (used + line.length >= limit) return false;
    used += line.length + 1;
    chosen.add(at);
    return true;
  };
  const takeEnd = (limit: number): void => {
    for (let at = lines.length - 1; at >= 0 && take(at, limit);) at--;
  };
  const takeAround = (shows: (line: string) => boolean): void => {
    for (const [at, line] of lines.entries()) {
      if (!shows(line)) continue;
      for (let near = at - LINES_BEFORE; near <= at + LINES_AFTER; near++) if (!take(near, room)) return;
    }
  };

  takeEnd(room * END_SHARE);
  if (!passed) {
    // Passing tests log errors too, so what the runner itself names comes first.
    takeAround((line) => isFailureLine(line) || /^E {3}| panicked at |^ {2}\d+\) /.test(line));
    takeAround((line) => SIGN_OF_FAILURE.test(line));
  }
  takeEnd(room);
  return [...chosen]
    .sort((a, b) => a - b)
    .flatMap((at) => (at === 0 || chosen.has(at - 1) ? [lines[at]] : ['…', lines[at]]))
    .join('\n');
}
