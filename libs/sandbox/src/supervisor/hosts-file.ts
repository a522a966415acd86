import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';

const FILE = '/etc/hosts';

/** The engine leaves a container that has no network with an empty hosts file, and so without `localhost`. */
export function nameLoopback(): void {
  if (readFileSync(FILE, 'utf8').includes('localhost')) return;
  rmSync(FILE);
  writeFileSync(FILE, `127.0.0.1 localhost ${hostname()}\n::1 ip6-localhost ip6-loopback\n`);
}
