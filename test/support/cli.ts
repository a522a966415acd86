import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { join, resolve } from 'node:path';
import { afterAll } from '@jest/globals';
import type { Output } from '@lemming/commands/catalog.js';
import { scratch, scratchRepo } from './scratch.js';

export const LEMMING = resolve(import.meta.dirname, '../../dist/lemming.cjs');

type Env = Record<string, string | undefined>;

export interface Ended {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

export interface Started {
  readonly child: ChildProcessWithoutNullStreams;
  /** What it has printed so far. */
  readonly output: { stdout: string; stderr: string };
  readonly ended: Promise<Ended>;
}

const running = new Set<Started>();

afterAll(async () => {
  for (const { child } of running) child.kill('SIGKILL');
  await Promise.all([...running].map(({ ended }) => ended));
});

/** Starts a program, which is killed at the end of the test file if it is still running. */
export function startProgram(
  [program = '', ...args]: readonly string[],
  { cwd, env, input = '' }: { cwd: string; env: Env; input?: string | Buffer },
): Started {
  const child = spawn(program, args, { cwd, env });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  child.stdin.on('error', () => undefined).end(input);
  const ended = new Promise<Ended>((done, fail) => {
    child.on('error', fail).on('close', (code) => done({ code, ...output }));
  }).finally(() => running.delete(started));
  const started: Started = { child, output, ended };
  running.add(started);
  return started;
}

/** A runner that is a shell script. `$ID` is its task, and `$PROMPT` the path of its prompt. */
export function shellRunner(script: string): string {
  const whole = `ID=$LEMMING_PARENT_TASK_ID; PROMPT=$LEMMING_PROMPT_FILE\n${script}`;
  return `sh -c '${whole.replaceAll("'", `'"'"'`)}'`;
}

/** Writes `<task id>.txt`, notes that, and asks for completion. */
export const GOOD_RUNNER = shellRunner(
  'echo "$ID" > "$ID.txt"; lemming progress "$ID" "Wrote $ID.txt"; lemming complete "$ID"',
);

/**
 * The built CLI in a folder, by default a new repository. It has a home of its own, no credential, and
 * `--sandbox none` unless `env` says otherwise.
 */
export function cliProject({ folder = scratchRepo(), env: extra = {} }: { folder?: string; env?: Env } = {}) {
  const user = scratch();
  const { PATH, DOCKER_HOST, LEMMING_BUILD_NETWORK } = process.env;
  const env: Env = {
    PATH,
    DOCKER_HOST,
    LEMMING_BUILD_NETWORK,
    HOME: user,
    LEMMING_HOME: join(user, 'lemming'),
    LEMMING_SANDBOX: 'none',
    ...extra,
  };

  const start = (args: readonly string[], more: { env?: Env; input?: string | Buffer } = {}): Started =>
    startProgram([process.execPath, '--', LEMMING, ...args], {
      cwd: folder,
      env: { ...env, ...more.env },
      input: more.input,
    });
  const run = (...args: string[]): Promise<Ended> => start(args).ended;

  /** The trimmed stdout of a command that must succeed. */
  async function ok(...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await run(...args);
    if (code !== 0) throw new Error(`lemming ${args.join(' ')} exited with ${code}:\n${stdout}${stderr}`);
    return stdout.trim();
  }

  return {
    folder,
    home: env.LEMMING_HOME ?? '',
    env,
    start,
    run,
    ok,
    status: async (...args: string[]) =>
      JSON.parse(await ok('status', '--json', ...args)) as Output<'getRoadmap'>,
    task: async (id: string) => JSON.parse(await ok('status', id, '--json')) as Output<'getTask'>,
  };
}

export type CliProject = ReturnType<typeof cliProject>;
