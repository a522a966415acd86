import { constants } from 'node:fs';
import { open, readdir, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, posix, relative } from 'node:path';
import { hasCode, Refusal } from '@lemming/base/refusal.js';
import { isBinaryFile } from 'isbinaryfile';
import { files as contracts } from '../contracts/files.js';
import { type Call, implement } from '../handler.js';
import { page } from '../listed.js';

const LARGEST_TEXT = 1024 * 1024;
/** In any letter case, since some file systems ignore it. */
const HIDDEN = /^(\.git|\.env(rc|\..*)?|.*\.env)$/i;

function isShown(path: string): boolean {
  return !isAbsolute(path) && !path.split('/').some((name) => name === '..' || HIDDEN.test(name));
}

/** The real place of a path, if both it and where its links lead are inside the project and not hidden. */
async function confine({ project, place }: Call, path: string): Promise<string | undefined> {
  if (path.includes('\0') || !isShown(path)) return undefined;
  try {
    const real = await realpath(join(project.folder, path));
    if (!isShown(relative(await realpath(project.folder), real))) return undefined;
    // LEMMING_HOME holds tokens and logins, and lies inside a project that is a user's home folder.
    const fromHome = relative(await realpath(place.home).catch(() => place.home), real);
    const homeIsInside = !relative(project.folder, place.home).startsWith('..');
    return homeIsInside && fromHome.split('/')[0] !== '..' ? undefined : real;
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'ENAMETOOLONG')) return undefined;
    throw error;
  }
}

/** One answer for hidden, outside and missing, so that it tells nothing of what is there. */
async function locate(call: Call, path: string, kind: 'file' | 'folder'): Promise<string> {
  const real = await confine(call, path);
  const found = real && (await stat(real));
  if (real && found && (kind === 'file' ? found.isFile() : found.isDirectory())) return real;
  throw new Refusal(
    'not-found',
    `The project has no such ${kind}. Git data, .env files and links that lead out are hidden.`,
  );
}

export const operation = implement<'files'>(contracts, {
  async listFiles({ path, ...paging }, call) {
    const entries = await readdir(await locate(call, path, 'folder'), { withFileTypes: true });
    const found = [];
    for (const entry of entries.filter(({ name }) => isShown(name))) {
      const inner = posix.join(path, entry.name);
      const target = entry.isSymbolicLink() ? await confine(call, inner) : undefined;
      const type = target ? await stat(target) : entry;
      if (!type.isFile() && !type.isDirectory()) continue;
      found.push({ name: entry.name, path: inner, kind: type.isFile() ? 'file' : 'folder' } as const);
    }
    const { compare } = new Intl.Collator('en', { numeric: true });
    const shown = page(
      found.sort((a, b) => compare(b.kind, a.kind) || compare(a.name, b.name)),
      paging,
    );
    const sizeOf = async (file: string) =>
      (await stat(join(call.project.folder, file)).catch(() => undefined))?.size;
    const items = shown.items.map(async (item) =>
      item.kind === 'file' ? { ...item, size: await sizeOf(item.path) } : item,
    );
    return { ...shown, items: await Promise.all(items) };
  },

  async getFile({ path }, call) {
    // The flags keep out a link or a pipe that was put there since the look above.
    const flags = constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK;
    const file = await open(await locate(call, path, 'file'), flags).catch((cause: unknown) => {
      throw new Refusal('forbidden', 'The server may not read this file.', { cause });
    });
    try {
      const { size } = await file.stat();
      const { buffer, bytesRead } = await file.read(Buffer.alloc(Math.min(size, LARGEST_TEXT)));
      const bytes = buffer.subarray(0, bytesRead);
      const binary = await isBinaryFile(bytes);
      const text = binary ? '' : new TextDecoder().decode(bytes, { stream: true });
      return { path, size, binary, text, cut: !binary && size > LARGEST_TEXT };
    } finally {
      await file.close();
    }
  },
});
