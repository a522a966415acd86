import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import stripAnsi from 'strip-ansi';
import * as z from 'zod';
import { hasCode } from '@lemming/base/refusal.js';
import { joinCut } from '../clip.js';
import { defineTool, optionalCount, type ToolContext } from './tool.js';

/** No command is refused by its name. What would wait for a person is told that there is none, or runs out of time. */
const UNATTENDED = {
  PAGER: 'cat',
  GIT_PAGER: 'cat',
  EDITOR: 'true',
  GIT_EDITOR: 'true',
  GIT_TERMINAL_PROMPT: '0',
  CI: '1',
  NO_COLOR: '1',
  PYTHONDONTWRITEBYTECODE: '1',
};

export interface Exit {
  /** Absent if it ran out of time. */
  readonly code?: number;
  readonly output: string;
}

/** What it leaves in the background lives until `signal` aborts. Without `seconds`, only the signal limits it. */
export async function runShell(
  command: string,
  { folder, limit, signal }: ToolContext,
  seconds?: number,
): Promise<Exit> {
  signal.throwIfAborted();
  const child = spawn(existsSync('/bin/bash') ? '/bin/bash' : '/bin/sh', ['-c', `exec 2>&1; ${command}`], {
    cwd: folder,
    env: { ...process.env, ...UNATTENDED },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: true,
  });
  const output = headAndTail(limit - 200);
  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', output.add);

  const signalGroup = (name: 'SIGKILL' | 0): boolean => {
    try {
      return child.pid !== undefined && process.kill(-child.pid, name);
    } catch (error) {
      if (hasCode(error, 'ESRCH', 'EPERM')) return false;
      throw error;
    }
  };
  const kill = (): void => void signalGroup('SIGKILL');
  signal.addEventListener('abort', kill);
  let late = false;
  const timer = seconds && setTimeout(() => (late = signalGroup('SIGKILL')), seconds * 1000);

  const closed = new Promise((resolve) => child.once('close', resolve));
  try {
    await once(child, 'exit');
  } finally {
    clearTimeout(timer);
  }
  // A child in the background may hold the pipe open for good.
  await Promise.race([closed, sleep(500, undefined, { ref: false })]);
  if (!signalGroup(0)) signal.removeEventListener('abort', kill);
  signal.throwIfAborted();
  const code = child.exitCode ?? 128 + constants.signals[child.signalCode ?? 'SIGKILL'];
  return { code: late ? undefined : code, output: stripAnsi(output.text()).trimEnd() };
}

function headAndTail(limit: number) {
  const [headSize, tailSize] = [Math.floor(limit * 0.4), Math.floor(limit * 0.6)];
  let [head, tail, total] = ['', '', 0];
  return {
    add: (text: string): void => {
      total += text.length;
      const room = headSize - head.length;
      head += text.slice(0, room);
      tail = (tail + text.slice(room)).slice(-tailSize);
    },
    text(): string {
      const left = total - head.length - tail.length;
      return left === 0 ? head + tail : joinCut(head, left, tail);
    },
  };
}

export const bash = defineTool(
  'bash',
  'Run a shell command in the project folder.',
  { command: z.string().min(1), timeout: optionalCount },
  async ({ command, timeout }, context) => {
    const seconds = Math.min(timeout || 120, 1800);
    const { code, output } = await runShell(command, context, seconds);
    if (code === 0) return output;
    throw new Error(
      code === undefined
        ? `Stopped after ${seconds} s. Give a longer timeout, or end a server's command with &.\n${output}`
        : `Exit code ${code}.\n${output}`,
    );
  },
);
