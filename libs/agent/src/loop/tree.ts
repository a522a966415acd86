import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { projectFiles } from '../tools/project.js';

/** Files larger than this are compared by size and time alone. */
const LARGEST_HASHED = 1024 * 1024;
/** Hashing at the start shows a file that is rewritten unchanged for what it is. Beyond this it costs too much. */
const HASHED_AT_START = 2000;

/** Sees changes to the project's files by looking at them, so it does not matter which tool made them. */
export class Tree {
  private start?: ReadonlyMap<string, string>;
  private seen = new Map<string, { stamp: string; version: string }>();

  constructor(private readonly folder: string) {}

  get files(): string[] {
    return [...this.seen.keys()];
  }

  /** The paths that differ from the first look. */
  get changed(): string[] {
    const paths = new Set([...(this.start?.keys() ?? []), ...this.seen.keys()]);
    return [...paths].filter((path) => this.start?.get(path) !== this.seen.get(path)?.version);
  }

  /** The same whenever the files are. */
  get state(): string {
    return hash(JSON.stringify(this.changed.map((path) => [path, this.seen.get(path)?.version])));
  }

  async look(): Promise<void> {
    const files = await projectFiles(this.folder);
    const hashes = this.start !== undefined || files.length <= HASHED_AT_START;
    const seen: typeof this.seen = new Map();
    for (const path of files) {
      try {
        const { size, mtimeMs, ctimeMs, mode } = statSync(join(this.folder, path));
        const stamp = `${size} ${mtimeMs} ${ctimeMs}`;
        const old = this.seen.get(path);
        if (old?.stamp === stamp) seen.set(path, old);
        else if (!hashes || size > LARGEST_HASHED) seen.set(path, { stamp, version: stamp });
        else seen.set(path, { stamp, version: mode + hash(readFileSync(join(this.folder, path))) });
      } catch {
        // Unreadable, or removed meanwhile by something in the background.
      }
    }
    this.seen = seen;
    this.start ??= new Map([...seen].map(([path, { version }]) => [path, version]));
  }
}

function hash(content: string | Buffer): string {
  return createHash('sha1').update(content).digest('base64');
}
