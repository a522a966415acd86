import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { lchown, mkdir, mkdtemp, readdir, rename, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { hasCode, messageOf, Refusal } from '@lemming/base/refusal.js';

const GIT_LIMIT_MS = 15 * 60_000;

export async function runGit(folder: string, args: readonly string[], signal?: AbortSignal): Promise<string> {
  const env = {
    GIT_SSH_COMMAND: 'ssh -o BatchMode=yes',
    ...process.env,
    GIT_TERMINAL_PROMPT: '0',
    // Not `file` or `ext`: an address must neither read this machine's files nor name a program.
    GIT_ALLOW_PROTOCOL: 'http:https:ssh',
  };
  try {
    return (await promisify(execFile)('git', args, { cwd: folder, env, signal, timeout: GIT_LIMIT_MS }))
      .stdout;
  } catch (cause) {
    if (hasCode(cause, 'ENOENT'))
      throw new Refusal('unavailable', 'git is not on PATH. Install it.', { cause });
    const reason = messageOf(cause).match(/^fatal: (.*)/m)?.[1] ?? 'it was stopped, or gave no reason';
    throw new Refusal('invalid', `git ${args[0]} failed: ${reason.replace(/\/\/[^/@\s]*@/g, '//')}`, {
      cause,
    });
  }
}

/** A new repository on `main`, with whatever is in the folder as its first commit. */
export async function startRepository(folder: string): Promise<void> {
  const identity = [
    '-c',
    'user.name=Lemming',
    '-c',
    'user.email=lemming@localhost',
    '-c',
    'commit.gpgsign=false',
  ];
  await runGit(folder, ['init', '--quiet', '--template=', '--initial-branch=main']);
  await runGit(folder, ['add', '--all']);
  await runGit(folder, [...identity, 'commit', '--quiet', '--no-verify', '--allow-empty', '--message=Start']);
}

/** Fills a hidden sibling and renames it, so that nobody ever sees half a project. */
export async function createFolder(
  folder: string,
  fill: (folder: string) => Promise<unknown>,
): Promise<void> {
  const taken = new Refusal(
    'conflict',
    `There is already a project named ${basename(folder)}. Choose another name.`,
  );
  if (existsSync(folder)) throw taken;
  await mkdir(dirname(folder), { recursive: true });
  const hidden = await mkdtemp(join(dirname(folder), '.new-'));
  const draft = join(hidden, 'project');
  try {
    await mkdir(draft);
    await fill(draft);
    await giveTo(await stat(dirname(folder)), draft);
    await rename(draft, folder);
  } catch (error) {
    throw hasCode(error, 'EEXIST', 'ENOTEMPTY') ? taken : error;
  } finally {
    await rm(hidden, { recursive: true, force: true });
  }
}

/** A server that runs as root still leaves files that the folder's owner can edit. */
async function giveTo(owner: { uid: number; gid: number }, path: string, isFolder = true): Promise<void> {
  if (process.getuid?.() !== 0 || owner.uid === 0) return;
  await lchown(path, owner.uid, owner.gid);
  for (const entry of isFolder ? await readdir(path, { withFileTypes: true }) : []) {
    await giveTo(owner, join(path, entry.name), entry.isDirectory());
  }
}
