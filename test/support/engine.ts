import { execFileSync, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { readText } from '@lemming/base/files.js';
import { until } from './until.js';

export function docker(...args: string[]) {
  return execFileSync('docker', args, { encoding: 'utf8', stdio: 'pipe' }).trim();
}

function listOf(home: string, ...command: string[]) {
  const install = readText(join(home, 'sandboxes/docker/install-id'))?.trim();
  if (!install) return [];
  return docker(...command, '--filter', `label=lemming.install=${install}`)
    .split('\n')
    .filter(Boolean);
}

export const containersOf = (home: string) => listOf(home, 'ps', '--all', '--format', '{{.Names}}');
export const volumesOf = (home: string) => listOf(home, 'volume', 'ls', '--quiet');

/** Removes what a scratch home made on the engine. Call it before the home itself is removed. */
export async function removeLeftovers(home: string) {
  await until(() => {
    const containers = containersOf(home);
    // It fails for one that is already removing itself.
    if (containers.length > 0) spawnSync('docker', ['rm', '--force', ...containers]);
    return containers.length === 0;
  });
  const volumes = volumesOf(home);
  if (volumes.length > 0) docker('volume', 'rm', '--force', ...volumes);
}
