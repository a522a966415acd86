import { mkdirSync, readFileSync, statSync, watchFile, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { IN_SANDBOX, type Launch } from '@lemming/queue/job.js';
import { quote } from 'shlex';
import { MAX_KEPT_FILE_BYTES, type Order } from '../channel/protocol.js';
import { quietly } from '../settle.js';
import type { Site } from './site.js';

const LOGIN_POLL_MS = 100;

export interface Command {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  readonly stdinFile?: string;
}

/** Writes a launch's files, and gives its command with the sandbox's own places filled in. */
export function stage(launch: Launch, order: Order, site: Site): Command {
  const cwd = join(order.folder, order.checkout?.subfolder ?? '');
  const gateway = `http://127.0.0.1:${site.port}`;
  const places = new Map<string, string>([
    [IN_SANDBOX.gateway, gateway],
    [IN_SANDBOX.home, site.home],
    [IN_SANDBOX.promptFile, site.promptFile],
    [IN_SANDBOX.folder, cwd],
  ]);
  const fill = (text: string): string =>
    [...places].reduce((done, [mark, place]) => done.split(mark).join(place), text);

  const env: NodeJS.ProcessEnv = {
    ...process.env,
    HOME: site.home,
    TZ: 'UTC',
    ...order.env,
    ...(order.proxy && proxyEnv(gateway)),
    ...Object.fromEntries(Object.entries(launch.env).map(([name, value]) => [name, fill(value)])),
    PWD: cwd,
    LEMMING_URL: gateway,
    LEMMING_TOKEN: order.token,
    ...(launch.prompt !== undefined && { LEMMING_PROMPT_FILE: site.promptFile }),
  };
  env.PATH = `${site.bin}:${env.PATH ?? '/usr/local/bin:/usr/bin:/bin'}`;

  // Agents run their commands in login shells, and /etc/profile resets PATH.
  const files = { '.profile': `export PATH=${quote(env.PATH)}\n`, ...launch.files };
  for (const [path, content] of Object.entries(files)) {
    const file = inHome(site, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, fill(content), { mode: content.startsWith('#!') ? 0o700 : 0o600 });
  }
  if (launch.prompt !== undefined) writeFileSync(site.promptFile, launch.prompt);
  // Git keeps no empty folder, so a new project's folder may be missing from its commit.
  if (order.checkout) mkdirSync(cwd, { recursive: true });
  const stdinFile = launch.promptOnStdin && launch.prompt !== undefined ? site.promptFile : undefined;
  return { argv: launch.argv.map(fill), cwd, env, stdinFile };
}

export function keptFiles(launch: Launch | undefined, site: Site): Record<string, string> {
  const kept = (launch?.keepFiles ?? []).flatMap((path) => {
    const content = readBack(site, path);
    return content === undefined ? [] : [[path, content] as const];
  });
  return Object.fromEntries(kept);
}

/** Polled, since a machine's inotify watches can run out. */
export function watchLogin({ loginFile }: Launch, site: Site, onChange: (login: string) => void): void {
  if (loginFile === undefined) return;
  watchFile(inHome(site, loginFile), { interval: LOGIN_POLL_MS, persistent: false }, () => {
    const login = readBack(site, loginFile);
    if (login) onChange(login);
  });
}

function readBack(site: Site, path: string): string | undefined {
  return quietly(() => {
    const file = inHome(site, path);
    const stats = statSync(file);
    return stats.isFile() && stats.size <= MAX_KEPT_FILE_BYTES ? readFileSync(file, 'utf8') : undefined;
  });
}

function inHome({ home }: Site, path: string): string {
  const file = resolve(home, path);
  if (!file.startsWith(`${home}/`)) throw new Error(`The file ${path} is not under the job's home.`);
  return file;
}

/** In both cases, since curl reads only `http_proxy` and others only the capitals. Later Yarns read neither. */
function proxyEnv(proxy: string): Record<string, string> {
  const direct = 'localhost,127.0.0.1,::1';
  const names = [
    'HTTP_PROXY',
    'HTTPS_PROXY',
    'http_proxy',
    'https_proxy',
    'YARN_HTTP_PROXY',
    'YARN_HTTPS_PROXY',
  ];
  return { ...Object.fromEntries(names.map((name) => [name, proxy])), NO_PROXY: direct, no_proxy: direct };
}
