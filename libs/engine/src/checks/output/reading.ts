import type { CheckRecord } from '../../state/attempt-record.js';
import type { CheckExit } from '../judgement.js';
import { excerpt } from './excerpt.js';
import { linesOf } from './lines.js';
import { readReport, type Report, testsRun } from './report.js';

/** Why a check gave no answer. */
export type Obstacle =
  | { readonly kind: 'timed-out' | 'out-of-memory' | 'setup-failed' | 'network' | 'not-runnable' }
  | { readonly kind: 'missing'; readonly program: string };

/** What one run of a check showed. */
export interface Reading extends Report, Pick<CheckRecord, 'result' | 'output' | 'seconds'> {
  readonly exitedWell: boolean;
  /** All its tests passed, and it failed for covering too little of the code. */
  readonly onlyCoverage: boolean;
  readonly obstacle?: Obstacle;
}

/** The shell's codes for a command that cannot be executed, or is missing. */
const NOT_RUNNABLE = [126, 127];
/** The same from make and Python, which have codes of their own, and a command that the shell cannot parse. */
const NOT_RUNNABLE_LINE =
  /^make.*: \*\*\* .* Error 12[67]$|python[\d.]*: No module named \w+$|^sh: (\d+: Syntax error|-c: line \d+: )/;
const MISSING_PROGRAM = /(?<![^\s:])([^\s:]+): (?:command )?not found$|python[\d.]*: No module named (\w+)$/;
const NETWORK =
  /\b(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|ECONNRESET|ETIMEDOUT|E50[234]|ProxyError|NewConnectionError)\b|could(n't| not) resolve (host|proxy)|failure in name resolution|dial tcp|proxyconnect|CONNECT tunnel failed/i;

/** A runner found nothing to run, or was not there to be asked. */
const NO_TESTS = [
  /^(\S*Error: )?No test(s| files)( were)? found/i,
  /^Could not find '|Start directory is not importable/,
  /^Error: no test specified/,
  /^npm (error|ERR!) (Missing script: |enoent Could not read package\.json)|ERR_PNPM_NO_SCRIPT|^error Command "\S+" not found/,
  /^ERROR: (file or directory )?not found: |^NO TESTS RAN$/,
  /^go: warning: .* matched no packages|^no packages to test|does not contain main module|go\.mod file not found/,
  /^error: could not find `Cargo\.toml`/,
  /^make: (\*\*\* No rule to make target [`'][^']*'\. +Stop|Nothing to be done for [`'](tests?|check)'|[`'](tests?|check)' is up to date)\.$/,
];
/** pytest's code for it. */
const NOTHING_COLLECTED = 5;
const COVERAGE =
  /coverage threshold|Required test coverage .* not reached|Coverage (for .* does not meet|failure)|coverage does not meet threshold/i;

const EXPLANATIONS: Partial<Record<CheckExit['kind'], string>> = {
  'timed-out': 'It passed its time limit and was stopped.',
  'out-of-memory': 'It ran out of memory and was killed.',
  'setup-failed': 'The setup command failed.',
};

export function readExit(exit: CheckExit): Reading {
  const lines = linesOf(exit.output);
  const report = readReport(lines);
  const code = exit.kind === 'exited' ? exit.code : undefined;
  const says = (pattern: RegExp): boolean => lines.some((line) => pattern.test(line));
  const obstacle = obstacleOf(exit, lines);
  const clean = report.failures.length === 0 && !report.tally?.failed;
  // Where the runner forgave that, something after it failed.
  const failedLater = code !== 0 && says(/found, exiting with code 0/);
  const nothingRan =
    !failedLater &&
    clean &&
    testsRun(report) === 0 &&
    ((report.tally !== undefined && (code === 0 || code === NOTHING_COLLECTED)) || NO_TESTS.some(says));
  return {
    ...report,
    result: obstacle ? 'could-not-run' : nothingRan ? 'no-tests' : code === 0 ? 'passed' : 'failed',
    output: [excerpt(lines, code === 0), EXPLANATIONS[exit.kind]].filter(Boolean).join('\n'),
    seconds: exit.seconds,
    exitedWell: code === 0,
    onlyCoverage: clean && testsRun(report) > 0 && says(COVERAGE),
    obstacle,
  };
}

function obstacleOf(exit: CheckExit, lines: readonly string[]): Obstacle | undefined {
  if (exit.kind === 'timed-out' || exit.kind === 'out-of-memory') return { kind: exit.kind };
  // A test may print such a line too, but not last.
  const ending = lines.filter(Boolean).slice(-2);
  if (exit.kind === 'exited') {
    const stuck = NOT_RUNNABLE.includes(exit.code) || ending.some((line) => NOT_RUNNABLE_LINE.test(line));
    if (exit.code === 0 || !stuck) return undefined;
  }
  const [, program, module] =
    MISSING_PROGRAM.exec(lines.findLast((line) => MISSING_PROGRAM.test(line)) ?? '') ?? [];
  const missing = program ?? module;
  if (missing) return { kind: 'missing', program: missing };
  if (exit.kind === 'exited') return { kind: 'not-runnable' };
  return { kind: lines.some((line) => NETWORK.test(line)) ? 'network' : 'setup-failed' };
}
