import { spawnSync } from 'node:child_process';
import { describe, it } from '@jest/globals';

const succeeds = (command: string, ...args: string[]) => spawnSync(command, args).status === 0;
const onPath = (name: string) => succeeds('sh', '-c', 'command -v "$0"', name);

const NEEDS = {
  docker: { missing: 'no Docker engine answers', present: () => succeeds('docker', 'info') },
  compose: { missing: 'docker compose is missing', present: () => succeeds('docker', 'compose', 'ls') },
  redis: { missing: 'redis-server is not on PATH', present: () => onPath('redis-server') },
  browser: { missing: 'chromium is not on PATH', present: () => onPath('chromium') },
  curl: { missing: 'curl or jq is not on PATH', present: () => onPath('curl') && onPath('jq') },
  flock: { missing: 'flock or pgrep is not on PATH', present: () => onPath('flock') && onPath('pgrep') },
  namespaces: {
    missing: 'unshare cannot make Linux namespaces, or mount is not on PATH',
    present: () => succeeds('unshare', '-rm', 'mount'),
  },
  tmux: { missing: 'tmux is not on PATH', present: () => onPath('tmux') },
  pytest: { missing: 'python3 has no pytest', present: () => succeeds('python3', '-c', 'import pytest') },
  go: { missing: 'go is not on PATH', present: () => onPath('go') },
  cargo: { missing: 'cargo is not on PATH', present: () => onPath('cargo') },
  lfs: { missing: 'git-lfs is not on PATH', present: () => onPath('git-lfs') },
  make: { missing: 'make is not on PATH', present: () => onPath('make') },
  python: { missing: 'python3 is not on PATH', present: () => onPath('python3') },
};

/** A suite that needs outside programs. Without them it is skipped by name, and in CI it fails. */
export function describeWith(needs: (keyof typeof NEEDS)[], title: string, suite: () => void) {
  const missing = needs.filter((need) => !NEEDS[need].present()).map((need) => NEEDS[need].missing);
  if (missing.length === 0) return describe(title, suite);
  const why = missing.join(', ');
  if (process.env.LEMMING_TEST_ALL) {
    return it(title, () => {
      throw new Error(`This suite may not be skipped here, but ${why}.`);
    });
  }
  process.stderr.write(`Skipped "${title}": ${why}.\n`);
  return describe.skip(title, suite);
}
