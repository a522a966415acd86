import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isRefusal, Refusal } from '@lemming/base/refusal.js';
import type { RoadmapStore } from '../project.js';
import type { Roadmap } from '../schema.js';
import { recall, remember } from './cache.js';
import { readBytes } from './file.js';
import type { Snapshot } from './snapshot.js';
import { watchRoadmap } from './watch.js';

// Every command starts here, so YAML, zod and the lock's native code are loaded only when they are needed.

const STORES_KEPT = 64;
const WRITE_TRIES = 20;
/** While an editor saves, the file may be empty or gone for a moment. */
const SAVE_PAUSES_MS = [5, 15, 40, 90, 150];

const stores = new Map<string, RoadmapStore>();

/** The store of a file. Those in recent use are shared, and with them what they have read. */
export function openStore(tasksFile: string, stateDir: string): RoadmapStore {
  const key = `${tasksFile}\0${stateDir}`;
  const store = stores.get(key) ?? new FileStore(tasksFile, join(stateDir, 'roadmap.cache'));
  stores.delete(key);
  stores.set(key, store);
  const [oldest] = stores.keys();
  if (oldest && stores.size > STORES_KEPT) stores.delete(oldest);
  return store;
}

class FileStore implements RoadmapStore {
  private known?: Snapshot;
  private broken?: { bytes: Buffer; refusal: Refusal };
  private readonly loads = new Turns();
  private readonly updates = new Turns();

  constructor(
    private readonly file: string,
    private readonly cache: string,
  ) {}

  async read(): Promise<Roadmap> {
    return (await this.load()).roadmap;
  }

  update(change: (roadmap: Roadmap) => Roadmap): Promise<Roadmap> {
    return this.updates.take(async () => {
      const { lockRoadmap, replaceRoadmap, rewrite } = await import('./roadmap-write.part.js');
      const lock = await lockRoadmap(this.file);
      try {
        for (let tries = 0; tries < WRITE_TRIES; tries += 1) {
          const before = await this.load();
          const after = await rewrite(before, change(before.roadmap), (bytes) => this.parse(bytes));
          if (after === before) return before.roadmap;
          const replaced = await replaceRoadmap(this.file, after.bytes, () => {
            remember(this.cache, after, before);
            if (!readBytes(this.file).equals(before.bytes)) return false;
            this.known = after;
            return true;
          });
          if (replaced) return after.roadmap;
        }
      } finally {
        lock.release();
      }
      throw new Refusal('conflict', `${this.file} keeps changing under this write. Try again.`);
    });
  }

  watch(listener: () => void, signal: AbortSignal): void {
    watchRoadmap(this.file, listener, signal);
  }

  private load(): Promise<Snapshot> {
    return this.loads.take(async () => {
      const bytes = await this.settledBytes();
      if (this.known?.bytes.equals(bytes)) return this.known;
      if (this.broken?.bytes.equals(bytes)) throw this.broken.refusal;
      this.broken = undefined;
      this.known = recall(this.cache, bytes, this.known) ?? (await this.parseAndCache(bytes));
      return this.known;
    });
  }

  private async settledBytes(): Promise<Buffer> {
    let bytes = readBytes(this.file);
    if (bytes.length > 0 || !(this.known?.bytes.length ?? existsSync(this.cache))) return bytes;
    for (const pause of SAVE_PAUSES_MS) {
      await sleep(pause);
      bytes = readBytes(this.file);
      if (bytes.length > 0) return bytes;
    }
    rmSync(this.cache, { force: true });
    return bytes;
  }

  private async parseAndCache(bytes: Buffer): Promise<Snapshot> {
    try {
      const snapshot = await this.parse(bytes);
      if (bytes.length > 0 && readBytes(this.file).equals(bytes)) remember(this.cache, snapshot);
      return snapshot;
    } catch (error) {
      if (isRefusal(error)) this.broken = { bytes, refusal: error };
      throw error;
    }
  }

  private async parse(bytes: Buffer): Promise<Snapshot> {
    const { parseRoadmap } = await import('./roadmap-read.part.js');
    return parseRoadmap(this.file, bytes, this.known);
  }
}

/** Runs work one piece at a time, in order. */
class Turns {
  private last: Promise<unknown> = Promise.resolve();

  take<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.last.then(work);
    this.last = result.catch(() => undefined);
    return result;
  }
}
