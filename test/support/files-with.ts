import { spawnSync } from 'node:child_process';

/** The files under these folders that hold `text`. */
export function filesWith(text: string, ...folders: string[]) {
  const { stdout, status, stderr } = spawnSync('grep', ['-rlF', '--', text, ...folders], {
    encoding: 'utf8',
  });
  if (status !== 0 && status !== 1) throw new Error(stderr);
  return stdout.split('\n').filter(Boolean);
}
