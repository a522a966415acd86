import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll } from '@jest/globals';

const made: string[] = [];
const endings: (() => unknown)[] = [];

afterAll(async () => {
  await Promise.all(endings.map((end) => end()));
  for (const folder of made) rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
});

/** For a process that must end before the folders that it writes to are removed. */
export function beforeRemoval(end: () => unknown) {
  endings.push(end);
}

/** A new folder holding `files`, removed when the test file ends. */
export function scratch(files: Record<string, string | Buffer> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'lemming-test-')));
  made.push(folder);
  writeFiles(folder, files);
  return folder;
}

export function writeFiles(folder: string, files: Record<string, string | Buffer>) {
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
}

export function git(folder: string, ...args: string[]) {
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  return execFileSync('git', [...identity, ...args], { cwd: folder, encoding: 'utf8', stdio: 'pipe' }).trim();
}

/** A clean checkout on `main` with `files` in its one commit. */
export function scratchRepo(files: Record<string, string | Buffer> = { 'README.md': '# Example\n' }) {
  const folder = scratch(files);
  git(folder, 'init', '-q', '-b', 'main');
  git(folder, 'add', '-A');
  git(folder, 'commit', '-q', '-m', 'Start');
  return folder;
}
