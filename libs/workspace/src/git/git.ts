import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { PassThrough, Readable } from 'node:stream';
import { hasCode, Refusal } from '@lemming/base/refusal.js';

export interface GitPlace {
  /** Always named, so that git never searches for a repository among files that an agent wrote. */
  readonly gitDir: string;
  readonly workTree?: string;
  readonly index?: string;
  /** Read the machine's and the user's git settings. Our own repositories never do. */
  readonly userSettings?: boolean;
  /** Each `key=value`. */
  readonly config?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

export interface GitCall {
  readonly input?: string | Buffer | Readable;
  /** Exit codes besides 0 that are answers, not failures. */
  readonly accept?: readonly number[];
  /** Git is ended once it has written more than this, and the result is marked `cut`. */
  readonly cutAt?: number;
}

const MAX_OUTPUT = 256 * 2 ** 20;
const MAX_ERROR = 4096;
const TIME_LIMIT_MS = 15 * 60_000;
const RUN_NOTHING = ['core.hooksPath=/dev/null', 'core.fsmonitor=false'];
const USER_VARIABLE = /^GIT_(CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|SSH|SSL|ASKPASS|PROXY)/;

/** Runs git in one place, with no hooks, no file monitor and no prompts. */
export class Git {
  constructor(readonly place: GitPlace) {}

  with(changes: Partial<GitPlace>): Git {
    return new Git({ ...this.place, ...changes });
  }

  async run(
    args: readonly string[],
    call: GitCall = {},
  ): Promise<{ out: Buffer; code: number; cut: boolean }> {
    const child = this.spawn(args, TIME_LIMIT_MS);
    const limit = call.cutAt ?? MAX_OUTPUT;
    const chunks: Buffer[] = [];
    let size = 0;
    child.stdout.on('data', (chunk: Buffer) => {
      if (size <= limit) chunks.push(chunk);
      size += chunk.length;
      if (size > limit) child.kill();
    });
    const { code, problem } = await finish(child, call.input);
    const cut = size > limit;
    if (cut && call.cutAt === undefined) throw failure(args, 'its output is too long');
    if (!cut && code !== 0 && !call.accept?.includes(code)) throw failure(args, problem);
    return { out: Buffer.concat(chunks).subarray(0, limit), code, cut };
  }

  async text(args: readonly string[], call?: GitCall): Promise<string> {
    return (await this.run(args, call)).out.toString().trimEnd();
  }

  /** The fields of `-z` output, as byte strings. */
  async fields(args: readonly string[], call?: GitCall): Promise<string[]> {
    return splitFields((await this.run(args, call)).out);
  }

  /** `head`, then git's output. It ends in an error if git fails, and destroying it ends git. */
  stream(args: readonly string[], input: string, head = ''): Readable {
    const child = this.spawn(args, TIME_LIMIT_MS);
    // The reader may attach after the failure, and finds it on the stream.
    const out = new PassThrough().on('error', () => {}).on('close', () => child.kill());
    out.write(head);
    child.stdout.pipe(out, { end: false });
    finish(child, input).then(
      ({ code, problem }) => (code === 0 ? out.end() : out.destroy(failure(args, problem))),
      (error: Error) => out.destroy(error),
    );
    return out;
  }

  spawn(args: readonly string[], timeout?: number): ChildProcessWithoutNullStreams {
    const { gitDir, workTree, index, userSettings, config = [], env } = this.place;
    const inherited = Object.entries(process.env).filter(
      ([name]) => !name.startsWith('GIT_') || (userSettings && USER_VARIABLE.test(name)),
    );
    const settings = [...RUN_NOTHING, ...config].flatMap((setting) => ['-c', setting]);
    const child = spawn('git', [...settings, ...args], {
      cwd: workTree ?? '/',
      // Ctrl-C is for our own process, which lets a landing finish.
      detached: true,
      env: {
        ...Object.fromEntries(inherited),
        ...(!userSettings && { GIT_CONFIG_NOSYSTEM: '1', GIT_CONFIG_GLOBAL: '/dev/null' }),
        GIT_DIR: gitDir,
        GIT_WORK_TREE: workTree,
        GIT_INDEX_FILE: index,
        GIT_NO_REPLACE_OBJECTS: '1',
        GIT_OPTIONAL_LOCKS: '0',
        GIT_TERMINAL_PROMPT: '0',
        LC_ALL: 'C',
        ...env,
      },
    });
    // Spawn's own `timeout` would keep this process alive for all that time if git cannot be started.
    const timer = timeout === undefined ? undefined : setTimeout(() => child.kill(), timeout).unref();
    child.on('close', () => clearTimeout(timer));
    // Git may exit before it has read everything. Its exit code tells why.
    child.stdin.on('error', () => {});
    return child;
  }
}

/**
 * A file name need not be valid UTF-8, so names travel as byte strings: one character for each byte.
 * `readable` gives the form for people, and `bytesOf` goes the other way.
 */
export const readable = (name: string): string => Buffer.from(name, 'latin1').toString();
export const bytesOf = (path: string): string => Buffer.from(path).toString('latin1');
export const fileIn = (folder: string, name: string): Buffer =>
  Buffer.from(`${bytesOf(folder)}/${name}`, 'latin1');
export const splitFields = (out: Buffer): string[] => out.toString('latin1').split('\0').slice(0, -1);
export const joinFields = (fields: readonly string[]): Buffer =>
  Buffer.from(fields.map((field) => `${field}\0`).join(''), 'latin1');

/** The folders above a path, outermost first. */
export function foldersAbove(path: string): string[] {
  return [...path.matchAll(/\//g)].map((slash) => path.slice(0, slash.index));
}

export function startFailure(error: Error): Error {
  return hasCode(error, 'ENOENT')
    ? new Refusal('unavailable', 'Cannot run git. Install it, and check that the project folder exists.')
    : error;
}

function finish(
  child: ChildProcessWithoutNullStreams,
  input: GitCall['input'],
): Promise<{ code: number; problem: string }> {
  return new Promise((resolve, reject) => {
    let problem = '';
    let broken: Error | undefined;
    child.stderr.on('data', (chunk: Buffer) => (problem = (problem + chunk.toString()).slice(-MAX_ERROR)));
    child.on('error', (error) => reject(startFailure(error)));
    child.on('close', (code, signal) => {
      if (input instanceof Readable) input.destroy();
      if (broken) reject(broken);
      else resolve({ code: code ?? -1, problem: problem || `it ended with ${signal ?? code}` });
    });
    if (!(input instanceof Readable)) return void child.stdin.end(input);
    input.on('error', (error) => {
      broken = error;
      child.stdin.destroy();
    });
    input.pipe(child.stdin);
  });
}

function failure(args: readonly string[], problem: string): Error {
  const error = new Error(`git ${args[0]} failed: ${problem.trim().replaceAll(/\s*\n\s*/g, ' ')}`);
  return Object.assign(error, { code: problem.includes('No space left on device') ? 'ENOSPC' : 'EGIT' });
}
