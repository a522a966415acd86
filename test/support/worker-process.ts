import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cleanEnv, LEMMING } from './server-process.js';

export const WORKER_TOKEN = 'made-up-worker-token-0123456789';

export interface WorkerSetting {
  readonly name: string;
  /** Its state folder, and the only folder that it is told of. */
  readonly home: string;
  readonly apiUrl: string;
  readonly redisUrl: string;
  readonly env?: Readonly<Record<string, string | undefined>>;
}

export type WorkerProcess = ReturnType<typeof launchWorker>;

/** `lemming worker`, with no sandbox unless `env` says otherwise. Needs no test runner. */
export function launchWorker({ name, home, apiUrl, redisUrl, env }: WorkerSetting) {
  const own = {
    LEMMING_WORKER_NAME: name,
    LEMMING_WORKER_TOKEN: WORKER_TOKEN,
    LEMMING_URL: apiUrl,
    REDIS_URL: redisUrl,
  };
  const child = spawn(process.execPath, [LEMMING, 'worker'], {
    cwd: home,
    env: cleanEnv(home, { ...own, ...env }),
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const output = { stderr: '' };
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  const exited = once(child, 'close').then(() => child.exitCode);
  return {
    name,
    home,
    output,
    exited,
    signal: (signal: NodeJS.Signals) => child.kill(signal),
    async kill() {
      child.kill('SIGKILL');
      await exited;
    },
  };
}
