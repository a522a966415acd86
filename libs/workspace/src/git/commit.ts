import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deflateSync } from 'node:zlib';

export const EMPTY_TREE = '4b825dc642cb6eb9a060e54bf8d69288fbee4904';
export const NO_OBJECT = '0'.repeat(40);
export const OUR_IDENTITY = { name: 'Lemming', email: 'lemming@localhost' };

export interface NewCommit {
  readonly tree: string;
  readonly parents: readonly string[];
  readonly message: string;
  /** `Name <email> seconds zone`. Without it the same content always gives the same hash. */
  readonly signature?: string;
}

export const isHash = (text: unknown): text is string =>
  typeof text === 'string' && /^[0-9a-f]{40}$/.test(text);

export function signature({ name, email }: typeof OUR_IDENTITY, date: Date): string {
  const plain = (text: string): string => text.replaceAll(/[<>\n]/g, '').trim();
  const east = -date.getTimezoneOffset();
  const zone = String(Math.floor(Math.abs(east) / 60) * 100 + (Math.abs(east) % 60)).padStart(4, '0');
  return `${plain(name)} <${plain(email)}> ${Math.floor(date.getTime() / 1000)} ${east < 0 ? '-' : '+'}${zone}`;
}

export function hashObject(type: string, content: Buffer): string {
  return createHash('sha1').update(`${type} ${content.length}\0`).update(content).digest('hex');
}

/** What `git commit-tree` does, without its process: a task makes up to eight commits. */
export function writeCommit(gitDir: string, commit: NewCommit): string {
  const by = commit.signature ?? `${OUR_IDENTITY.name} <${OUR_IDENTITY.email}> 946684800 +0000`;
  const head = [`tree ${commit.tree}`, ...commit.parents.map((parent) => `parent ${parent}`)];
  const message = commit.message.replaceAll('\0', '').trim();
  const text = [...head, `author ${by}`, `committer ${by}`, '', message, ''].join('\n');
  return writeObject(gitDir, 'commit', Buffer.from(text));
}

export function writeObject(gitDir: string, type: string, content: Buffer): string {
  const hash = hashObject(type, content);
  const file = join(gitDir, 'objects', hash.slice(0, 2), hash.slice(2));
  if (existsSync(file)) return hash;
  const draft = join(dirname(file), `tmp_obj_${process.pid}`);
  mkdirSync(dirname(file), { recursive: true });
  const body = deflateSync(Buffer.concat([Buffer.from(`${type} ${content.length}\0`), content]));
  writeFileSync(draft, body, { flush: true });
  renameSync(draft, file);
  return hash;
}
