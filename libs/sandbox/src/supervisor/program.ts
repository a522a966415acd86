import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, constants, openSync, readSync } from 'node:fs';
import { Socket } from 'node:net';
import { constants as system } from 'node:os';
import { PassThrough } from 'node:stream';
import { hasCode, messageOf, Refusal } from '@lemming/base/refusal.js';
import type { OutputStream } from '@lemming/queue/job.js';
import { ignore, quietly, within } from '../settle.js';
import type { JobProcesses } from './job-processes.js';
import type { Site } from './site.js';
import type { Command } from './stage.js';
import type { Uplink } from './uplink.js';

/** Time for an agent CLI to finish writing its login or transcript. */
const GRACE_MS = 700;
/** The most that a pipe can be made to hold. */
const PIPE_BYTES = 1024 * 1024;

export interface Surroundings {
  readonly uplink: Uplink;
  readonly site: Site;
  readonly processes: JobProcesses;
  readonly stopped: Promise<unknown>;
  /** Called after a stop, as soon as every process is dead. */
  readonly onKilled: () => void;
}

/** Runs a command until it exits or the job is stopped, then kills all that it left. Gives its exit code. */
export async function runProgram(
  command: Command,
  outputs: readonly OutputStream[],
  { uplink, site, processes, stopped, onKilled }: Surroundings,
  onStart: () => Promise<void> = () => Promise.resolve(),
): Promise<number | 'stopped'> {
  const pipes = outputs.map((name) => new OutputPipe(name, site.pipes[name]));
  const child = await start(command, pipes);
  const { pid = Number.NaN } = child;
  processes.adopt(pid);
  const exited = once(child, 'exit').then(
    () => child.exitCode ?? 128 + system.signals[child.signalCode ?? 'SIGKILL'],
  );
  const started = onStart();
  const sent = Promise.all([started, ...pipes.map((pipe) => uplink.output(pipe.name, pipe.output))]);
  sent.catch(ignore);

  const ending = await Promise.race([exited, stopped.then(() => 'stopped' as const)]);
  if (ending === 'stopped') {
    quietly(() => process.kill(-pid, 'SIGTERM'));
    await within(GRACE_MS, exited);
  }
  quietly(() => process.kill(-pid, 'SIGKILL'));
  processes.kill();
  void stopped.then(onKilled);
  for (const pipe of pipes) pipe.finish();
  await sent;
  return ending;
}

async function start(
  { argv, cwd, env, stdinFile = '/dev/null' }: Command,
  pipes: OutputPipe[],
): Promise<ChildProcess> {
  const [program = '', ...args] = argv;
  const stdin = openSync(stdinFile, 'r');
  try {
    const stdio = [stdin, pipes[0]?.writeEnd, pipes.at(-1)?.writeEnd];
    const child = spawn(program, args, { cwd, env, stdio, detached: true });
    await once(child, 'spawn');
    return child;
  } catch (cause) {
    throw new Refusal('unavailable', whyNot(program, cause), { cause });
  } finally {
    closeSync(stdin);
  }
}

function whyNot(program: string, error: unknown): string {
  if (hasCode(error, 'E2BIG')) {
    return `An argument or variable of ${program} is too long for the system. Have it read the prompt from $LEMMING_PROMPT_FILE.`;
  }
  if (hasCode(error, 'ENOENT')) {
    const remedy = process.env.LEMMING_IN_CONTAINER
      ? 'Add it to the "agents" setting, or name an image that has it in the "image" setting.'
      : 'Install it, or put its folder on PATH.';
    return `The program ${program}, or the interpreter that it names, was not found in the sandbox. ${remedy}`;
  }
  if (hasCode(error, 'EACCES')) return `The program ${program} is not executable. Run chmod +x on it.`;
  return `The program ${program} could not be started: ${messageOf(error)}`;
}

/** A named pipe. Its output ends when we say so, and not when the last process lets go of it, which may be never. */
class OutputPipe {
  readonly output = new PassThrough();
  readonly writeEnd: number;
  private readonly readEnd: number;
  private readonly socket: Socket;

  constructor(
    readonly name: OutputStream,
    path: string,
  ) {
    this.readEnd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    this.writeEnd = openSync(path, constants.O_WRONLY);
    this.socket = new Socket({ fd: this.readEnd, writable: false });
    this.socket.on('error', ignore).pipe(this.output);
  }

  /** All that the program wrote is by now in the socket's buffer or in the pipe itself. */
  finish(): void {
    this.socket.unpipe(this.output);
    const buffered = this.socket.read() as Buffer | null;
    if (buffered) this.output.write(buffered);
    const rest = Buffer.allocUnsafe(PIPE_BYTES);
    const size = quietly(() => readSync(this.readEnd, rest)) ?? 0;
    this.output.end(rest.subarray(0, size));
    this.socket.destroy();
    closeSync(this.writeEnd);
  }
}
