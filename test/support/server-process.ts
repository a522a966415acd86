import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { installed } from '@lemming/base/install.js';
import { until } from './until.js';

export const LEMMING = installed('dist', 'lemming.cjs');

const STOP_LIMIT_MS = 45_000;

export interface ServerSetting {
  /** Where it is started, and so what it serves unless `projects` is given. */
  readonly folder: string;
  readonly home: string;
  readonly projects?: string;
  readonly args?: readonly string[];
  /** Over `cleanEnv`, which runs without a sandbox. */
  readonly env?: Readonly<Record<string, string | undefined>>;
}

export type Server = Awaited<ReturnType<typeof launchServer>>;

/** Holds none of the keys or settings of whoever runs the tests. */
export function cleanEnv(home: string, env: ServerSetting['env'] = {}) {
  const { PATH, DOCKER_HOST, LEMMING_BUILD_NETWORK } = process.env;
  return {
    PATH,
    DOCKER_HOST,
    LEMMING_BUILD_NETWORK,
    HOME: home,
    LEMMING_HOME: home,
    LEMMING_SANDBOX: 'none',
    ...env,
  };
}

/** Needs no test runner, so benchmarks use it too. Rejects with the output of a server that does not start. */
export async function launchServer({ folder, home, projects, args = [], env }: ServerSetting) {
  const flags = ['--port', '0', ...(projects ? ['--projects', projects] : []), ...args];
  const child = spawn(process.execPath, [LEMMING, 'serve', ...flags], {
    cwd: folder,
    env: cleanEnv(home, env),
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  const exited = once(child, 'close').then(() => child.exitCode);

  const { link, token, url } = await until(() => {
    const login = /\S+#token=(\S+)\n/.exec(output.stdout);
    const listening = /"url":"([^"]+)","msg":"listening"/.exec(output.stderr);
    if (login?.[1] && listening?.[1]) {
      return { link: login[0].trim(), token: decodeURIComponent(login[1]), url: listening[1] };
    }
    if (child.exitCode !== null && child.stderr.closed)
      throw new Error(`Exit ${child.exitCode}: ${output.stderr}`);
    return undefined;
  });

  return {
    url,
    token,
    link,
    home,
    folder,
    output,
    exited,
    pid: child.pid ?? 0,
    /** Calls a path such as `/api/projects/-/tasks` with the login link's token, unless `headers` has another. */
    api: async (method: string, path: string, body?: unknown, headers: Record<string, string> = {}) => {
      const response = await fetch(url + path, {
        method,
        headers: { authorization: `Bearer ${token}`, ...headers },
        body: body === undefined ? undefined : JSON.stringify(body),
      });
      const text = await response.text();
      const isJson = response.headers.get('content-type')?.includes('json');
      return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
    },
    /** Resolves with the exit code, which is null for a server that hung and had to be killed. */
    stop(signal: NodeJS.Signals = 'SIGTERM') {
      child.kill(signal);
      const hung = setTimeout(() => child.kill('SIGKILL'), STOP_LIMIT_MS);
      return exited.finally(() => clearTimeout(hung));
    },
  };
}
