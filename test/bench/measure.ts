import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';

export interface Row {
  work: string;
  value: number;
  unit: string;
  /** What it is compared with, measured in the same run. */
  peer?: { name: string; value: number };
}

export const ROOT = resolve(import.meta.dirname, '../..');
export const LEMMING = join(ROOT, 'dist/lemming.cjs');

const scratchRoot = realpathSync(mkdtempSync(join(tmpdir(), 'lemming-bench-')));
process.on('exit', () => rmSync(scratchRoot, { recursive: true, force: true, maxRetries: 5 }));

export function folderWith(files: Record<string, string> = {}) {
  const folder = mkdtempSync(join(scratchRoot, 'f-'));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content, { mode: content.startsWith('#!') ? 0o755 : 0o644 });
  }
  return folder;
}

export function repositoryWith(files: Record<string, string> = {}) {
  const folder = folderWith({ 'README.md': '# Example\n', ...files });
  const git = (...args: string[]) => execFileSync('git', args, { cwd: folder });
  git('init', '-q', '-b', 'main');
  git('config', 'user.name', 'Bench');
  git('config', 'user.email', 'bench@example.com');
  git('add', '-A');
  git('-c', 'gc.auto=0', 'commit', '-q', '-m', 'Start');
  return folder;
}

/** The same for every side. NODE_EXTRA_CA_CERTS in particular would add tens of milliseconds to each Node start. */
export function cleanEnv(more: Record<string, string> = {}) {
  const { PATH, DOCKER_HOST, LEMMING_BUILD_NETWORK } = process.env;
  return {
    PATH,
    DOCKER_HOST,
    LEMMING_BUILD_NETWORK,
    HOME: folderWith(),
    LEMMING_HOME: folderWith(),
    LANG: 'C.UTF-8',
    ...more,
  };
}

/** The wall time of a command that must succeed, in milliseconds. */
export function timed([program = '', ...args]: string[], options: { cwd: string; env: NodeJS.ProcessEnv }) {
  const began = performance.now();
  const { status, stderr, stdout } = spawnSync(program, args, {
    ...options,
    encoding: 'utf8',
    maxBuffer: 2 ** 28,
    input: '',
  });
  if (status !== 0)
    throw new Error(`${program} ${args.join(' ')} exited with ${status}:\n${stdout}${stderr}`);
  return performance.now() - began;
}

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1] ?? NaN;

/** Medians of runs that take turns, so that a slow moment of the machine falls on every side. One round warms up. */
export async function interleaved<Name extends string>(
  rounds: number,
  sides: Record<Name, () => number | Promise<number>>,
) {
  const samples = Object.entries<() => number | Promise<number>>(sides).map(([name, run]) => ({
    name,
    run,
    values: [] as number[],
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { run, values } of samples) {
      const value = await run();
      if (round > 0) values.push(value);
    }
  }
  return Object.fromEntries(samples.map(({ name, values }) => [name, median(values)])) as Record<
    Name,
    number
  >;
}

/** A roadmap that lemming-cli reads too: finished tasks of 120 characters with three notes of 100, then pending ones. */
export function roadmapText({ finished = 0, pending = 0, config = {} as Record<string, string> }) {
  const filler = (length: number, seed: string) =>
    `${seed} keeps the order totals and the invoice lines in step `.repeat(4).slice(0, length).trim();
  const done = Array.from({ length: finished }, (_, n) =>
    [
      `- id: d${n.toString(16).padStart(7, '0')}\n  description: ${filler(120, `Change ${n}`)}\n  status: completed\n  attempts: 1\n  progress:`,
      ...[1, 2, 3].map((note) => `  - ${filler(100, `Note ${note} of ${n}`)}`),
      `  completed_at: ${1_790_000_000 + n}.5\n  created_at: 1790000000.5\n  run_time: 4.5\n`,
    ].join('\n'),
  );
  const open = Array.from(
    { length: pending },
    (_, n) =>
      `- id: task${n}x\n  description: Write file ${n}\n  status: pending\n  attempts: 0\n  progress: []\n`,
  );
  const settings = Object.entries(config).map(([key, value]) => `  ${key}: ${value}\n`);
  return `goal: A shop.\ntasks:\n${done.join('')}${open.join('')}config:\n  retries: 1\n${settings.join('')}`;
}

/** Writes a file, notes that, and asks for completion. */
export const AGENT = `#!/bin/sh
id=$LEMMING_PARENT_TASK_ID
echo "$$ $(date +%N)" > "$id.txt"
lemming --tasks-file "$LEMMING_PARENT_TASKS_FILE" progress "$id" "Wrote the file"
lemming --tasks-file "$LEMMING_PARENT_TASKS_FILE" complete "$id"
`;
