import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { Socket } from 'node:net';
import pLimit from 'p-limit';
import { type Git, startFailure } from './git.js';

export interface ObjectInfo {
  readonly hash: string;
  readonly type: string;
  readonly size: number;
}

export interface Commit {
  readonly tree: string;
  readonly parents: readonly string[];
}

const MAX_COMMIT_HEAD = 64 * 1024;
const REMEMBERED_COMMITS = 100;

/** Answers questions about objects and refs from one long-lived `git cat-file`, which never keeps us alive. */
export class ObjectReader {
  private session?: Session;
  private readonly inTurn = pLimit(1);
  private readonly commits = new Map<string, Commit>();

  constructor(private readonly git: Git) {}

  info(name: string): Promise<ObjectInfo | undefined> {
    return this.ask(name);
  }

  /** Hands over the content piece by piece, so that its size does not matter. */
  scan(name: string, take: (chunk: Buffer) => void): Promise<ObjectInfo | undefined> {
    return this.ask(name, take);
  }

  /** The first `maxBytes` of an object of this type. */
  async read(name: string, type: string, maxBytes: number): Promise<Buffer | undefined> {
    const chunks: Buffer[] = [];
    let size = 0;
    const info = await this.scan(name, (chunk) => {
      if (size < maxBytes) chunks.push(chunk);
      size += chunk.length;
    });
    return info?.type === type ? Buffer.concat(chunks).subarray(0, maxBytes) : undefined;
  }

  /** A task asks for the same few commits dozens of times. */
  async commit(hash: string): Promise<Commit> {
    const known = this.commits.get(hash);
    if (known) return known;
    const text = (await this.read(hash, 'commit', MAX_COMMIT_HEAD))?.toString('latin1') ?? '';
    const [, tree, parents = ''] = /^tree (\w{40})\n((?:parent \w{40}\n)*)/.exec(text) ?? [];
    if (!tree) throw new Error(`Commit ${hash} is missing from ${this.git.place.gitDir}.`);
    const commit = { tree, parents: parents.match(/\w{40}/g) ?? [] };
    if (this.commits.size === REMEMBERED_COMMITS) this.commits.clear();
    this.commits.set(hash, commit);
    return commit;
  }

  close(): Promise<void> {
    return this.inTurn(() => this.end());
  }

  private end(): void {
    this.session?.child.kill();
    this.session = undefined;
  }

  private ask(name: string, take?: (chunk: Buffer) => void): Promise<ObjectInfo | undefined> {
    if (name.includes('\0')) return Promise.resolve(undefined);
    return this.inTurn(async () => {
      if (this.session?.ended) this.end();
      const session = (this.session ??= new Session(this.git.spawn(['cat-file', '--batch-command', '-z'])));
      session.keepAlive(true);
      try {
        session.child.stdin.write(`${take ? 'contents' : 'info'} ${name}\0`);
        const [, hash, type, size] = /^(\w{40}) (\w+) (\d+)$/.exec(await session.line()) ?? [];
        if (!hash || !type) {
          // "NAME missing" has as many lines as the name.
          for (const _ of name.matchAll(/\n/g)) await session.line();
          return undefined;
        }
        if (take) await session.body(Number(size), take);
        return { hash, type, size: Number(size) };
      } catch (error) {
        this.end();
        throw error;
      } finally {
        session.keepAlive(false);
      }
    });
  }
}

class Session {
  ended = false;
  private problem = '';
  private error?: Error;
  private buffered: Buffer = Buffer.alloc(0);
  private readonly chunks: AsyncIterator<Buffer, void>;

  constructor(readonly child: ChildProcessWithoutNullStreams) {
    this.chunks = child.stdout[Symbol.asyncIterator]();
    child.stderr.on('data', (chunk: Buffer) => (this.problem = chunk.toString().trim()));
    child.on('error', (error) => (this.error = startFailure(error))).on('exit', () => (this.ended = true));
  }

  keepAlive(needed: boolean): void {
    const sockets = [this.child.stdin, this.child.stdout, this.child.stderr].filter(
      (io) => io instanceof Socket,
    );
    for (const handle of [this.child, ...sockets]) handle[needed ? 'ref' : 'unref']();
  }

  async line(): Promise<string> {
    while (!this.buffered.includes('\n')) this.buffered = Buffer.concat([this.buffered, await this.more()]);
    return this.shift(this.buffered.indexOf('\n') + 1)
      .toString()
      .trimEnd();
  }

  async body(size: number, take: (chunk: Buffer) => void): Promise<void> {
    for (let left = size; left > 0;) {
      if (this.buffered.length === 0) this.buffered = await this.more();
      const chunk = this.shift(left);
      left -= chunk.length;
      take(chunk);
    }
    await this.line();
  }

  private shift(size: number): Buffer {
    const taken = this.buffered.subarray(0, size);
    this.buffered = this.buffered.subarray(size);
    return taken;
  }

  private async more(): Promise<Buffer> {
    const next = await this.chunks.next();
    if (next.done) throw this.error ?? new Error(`git cat-file failed: ${this.problem}`);
    return next.value;
  }
}
