import { spawnSync } from 'node:child_process';
import { delimiter, join, relative } from 'node:path';
import which from 'which';
import { print } from '../output.js';
import { foldersUp, plan, type Step } from './plan.js';

/** Keeps a command line far below every system's limit. */
const FILES_A_CALL = 400;
const MAX_OUTPUT_BYTES = 16 * 2 ** 20;
const TIME_LIMIT_MS = 10 * 60_000;
const LOCAL_BINS = ['node_modules/.bin', '.venv/bin', 'venv/bin'];

/** Runs each file's tools and prints what they say. True only if every tool ran and found nothing. */
export function check(paths: readonly string[], fix: boolean): boolean {
  const { steps, unsupported } = plan(paths);
  for (const file of unsupported) print(`skipped  ${relative('.', file)}: no tool for this kind of file`);
  if (steps.length === 0)
    print('Nothing was checked: there are no Python, JavaScript, TypeScript or Go files.');
  // A linter's fixes may need formatting.
  const formats = ({ tool }: Step): number => Number(tool.jobs.includes('format'));
  return steps
    .toSorted((a, b) => formats(a) - formats(b))
    .map((step) => run(step, fix))
    .every(Boolean);
}

function run({ tool, folder, ownSettings, files }: Step, fix: boolean): boolean {
  const where = relative('.', folder);
  const facts = [
    tool.jobs.join(' and '),
    ownSettings ? "the project's settings" : 'default settings',
    `${files.length} ${files.length === 1 ? 'file' : 'files'}${where && ` in ${where}`}`,
  ];
  const label = `${tool.command} (${facts.join(', ')})`;
  const bins = foldersUp(folder).flatMap((each) => LOCAL_BINS.map((bin) => join(each, bin)));
  const program = which.sync(tool.command, {
    nothrow: true,
    path: [...bins, process.env.PATH].join(delimiter),
  });
  if (!program) {
    print(`MISSING  ${label}: not installed, so this is not a pass. To get it: ${tool.install}`);
    return false;
  }

  const findings: string[] = [];
  for (let first = 0; first < files.length; first += FILES_A_CALL) {
    const batch = files.slice(first, first + FILES_A_CALL).map((file) => `./${relative(folder, file)}`);
    const { status, stdout, stderr, error } = spawnSync(program, tool.args(batch, fix), {
      cwd: folder,
      encoding: 'utf8',
      stdio: ['ignore', 'pipe', 'pipe'],
      maxBuffer: MAX_OUTPUT_BYTES,
      timeout: TIME_LIMIT_MS,
    });
    if (status === 0 && !error && !(tool.failsByOutput && stdout.trim())) continue;
    findings.push(
      [stdout, stderr, error?.message].filter(Boolean).join('\n').trim() || `It ended with status ${status}.`,
    );
  }
  print(`${findings.length > 0 ? 'FAILED' : 'passed'}   ${label}`, ...findings);
  return findings.length === 0;
}
