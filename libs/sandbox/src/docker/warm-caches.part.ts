// Runs once, as root, while our programs are added to an image. A code cache holds only the functions that ran,
// so the two programs on every task's path are given real work. The launcher writes their caches as they exit.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { Script } from 'node:vm';

const parts = import.meta.dirname;

async function run(program: string, args: string[], env: NodeJS.ProcessEnv): Promise<void> {
  const child = spawn(process.execPath, [...process.execArgv, join(parts, '..', program), ...args], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'ignore', 'ignore', 'pipe'],
    timeout: 60_000,
  });
  child.stdio[3]?.destroy();
  await once(child, 'exit');
}

async function warm(): Promise<void> {
  const api = createServer((_request, response) =>
    response.setHeader('content-type', 'application/json').end('{}'),
  );
  await once(api.listen(0, '127.0.0.1'), 'listening');
  const { port } = api.address() as AddressInfo;
  const env = {
    LEMMING_URL: `http://127.0.0.1:${port}`,
    LEMMING_TOKEN: 'none',
    LEMMING_PARENT_TASK_ID: 'task',
  };
  await Promise.all([
    run('lemming.cjs', ['progress', 'task', 'text'], env),
    run('supervisor.cjs', ['host', mkdtempSync('/tmp/')], { LEMMING_SANDBOX_ID: 'warm' }),
  ]);
  api.close();

  // Without a cache, a part would try to write one at every exit.
  for (const file of readdirSync(parts).filter((name) => name.endsWith('.cjs'))) {
    const cache = join(parts, file.replace(/cjs$/, `${process.versions.v8}.cache`));
    if (!existsSync(cache))
      writeFileSync(cache, new Script(readFileSync(join(parts, file), 'utf8')).createCachedData());
  }
}

void warm();
