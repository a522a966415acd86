import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import stripAnsi from 'strip-ansi';
import { Refusal } from '@lemming/base/refusal.js';
import type { Log } from '@lemming/base/log.js';
import type { TunnelProgram } from './providers.js';

const ADDRESS_LIMIT_MS = 60_000;
const KILL_AFTER_MS = 5000;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 60_000;

/**
 * Becomes the program, and ends it when stdin closes, which it also does when this process is killed outright.
 * A tunnel that outlived us would publish whatever takes our port next.
 */
const TIED_TO_STDIN = 'exec 3<&0; (read -r _ <&3; kill $$) >/dev/null 2>&1 & exec "$0" "$@" </dev/null 3<&-';

/**
 * Keeps a tunnel open until `signal` aborts, and resolves once its program has ended. `onAddress` gets each new
 * address, and undefined while the tunnel is down. Only a tunnel that never opened is refused.
 */
export async function keepTunnel(
  program: TunnelProgram,
  onAddress: (origin: string | undefined) => void,
  log: Log,
  signal: AbortSignal,
): Promise<void> {
  let hasOpened = false;
  for (let pause = FIRST_PAUSE_MS; !signal.aborted; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    const started = Date.now();
    const opened = (origin: string) => {
      hasOpened = true;
      onAddress(origin);
    };
    const reason = await runOnce(program, opened, signal);
    onAddress(undefined);
    if (signal.aborted) return;
    if (!hasOpened) throw new Refusal('unavailable', `The tunnel did not open: ${reason}`);
    if (Date.now() - started > LONGEST_PAUSE_MS) pause = FIRST_PAUSE_MS;
    log.warn({ reason }, 'The tunnel ended, and will be started again');
    await sleep(pause, undefined, { signal }).catch(() => undefined);
  }
}

/** Resolves with why it ended. */
function runOnce(
  program: TunnelProgram,
  opened: (origin: string) => void,
  signal: AbortSignal,
): Promise<string> {
  const child = spawn('sh', ['-c', TIED_TO_STDIN, program.command, ...program.args], {
    env: withoutSecrets(),
  });
  const end = () => {
    child.kill('SIGTERM');
    setTimeout(() => child.kill('SIGKILL'), KILL_AFTER_MS).unref();
  };
  const noAddress = setTimeout(end, ADDRESS_LIMIT_MS);
  signal.addEventListener('abort', end);
  let address: string | undefined;
  let lastLines: string[] = [];
  for (const input of [child.stdout, child.stderr]) {
    createInterface({ input }).on('line', (line) => {
      if (line.trim()) lastLines = [...lastLines.slice(-2), stripAnsi(line).trim().slice(0, 300)];
      if (address) return;
      address = program.address.exec(line)?.[0];
      if (!address) return;
      clearTimeout(noAddress);
      opened(address);
    });
  }
  return new Promise<string>((resolve) => {
    child.on('error', (error) => resolve(error.message));
    child.on('close', (code) => {
      const cannotRun = code === 126 || code === 127;
      if (cannotRun) resolve(`${program.command} cannot be run. ${program.ifMissing}`);
      else resolve(lastLines.join(' ') || `${program.command} printed no address.`);
    });
  }).finally(() => {
    clearTimeout(noAddress);
    signal.removeEventListener('abort', end);
  });
}

/** A tunnel has no use for model keys or our token. */
function withoutSecrets(): NodeJS.ProcessEnv {
  const needed = /^(PATH|HOME|TMPDIR|SSL_CERT_\w+|(HTTPS?|NO)_PROXY|TUNNEL_\w+|TS_\w+|XDG_\w+)$/i;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => needed.test(name)));
}
