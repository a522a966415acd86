import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from '@lemming/base/files.js';
import { lock, type Lock, tryToLock } from '@lemming/base/lock.js';
import { now } from '@lemming/base/time.js';
import type { Pool } from '@lemming/queue/job.js';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { ignore } from '../settle.js';

/** For this long, a lost job's checkout is left for the job that resumes it. */
const RESERVED_SECONDS = 600;

const recordSchema = z.object({
  /** The job whose work the checkout holds, until that is known to be saved. */
  unsaved: z.string().optional(),
  /** The sandbox that was last given a job here, until it is known to have ended. */
  sandbox: z.string().optional(),
  setupKey: z.string().optional(),
  usedAt: z.number(),
});

export type CheckoutRecord = z.output<typeof recordSchema>;

/** The sole use of one checkout, and what is known of it. The record is kept out of any sandbox's reach. */
export class Lease {
  record: CheckoutRecord;

  constructor(
    readonly name: string,
    private readonly file: string,
    private readonly held: Lock,
  ) {
    this.record = readRecord(file);
  }

  get unsaved(): string | undefined {
    return this.record.unsaved;
  }

  /** Not synced: after a power cut a job goes on from its last checkpoint, which is. */
  update(change: Partial<CheckoutRecord>): void {
    const changed = { ...this.record, ...change };
    if (JSON.stringify(changed) === JSON.stringify(this.record)) return;
    this.record = changed;
    writeFileAtomic.sync(this.file, JSON.stringify(changed), { fsync: false });
  }

  touch(change: Partial<CheckoutRecord> = {}): void {
    this.update({ ...change, usedAt: now() });
  }

  forget(): void {
    rmSync(this.file, { force: true });
  }

  release(): void {
    this.held.release();
  }
}

/** The checkouts of one home and back end. Those of a project and pool are numbered from 0. */
export class Checkouts {
  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  /** A free checkout, or else a new one. `isReady` tells which have a sandbox waiting. */
  lease(project: string, pool: Pool, resumes: readonly string[], isReady: (name: string) => boolean): Lease {
    const rank = (name: string, { unsaved, usedAt }: CheckoutRecord): number | undefined => {
      if (unsaved === undefined) return isReady(name) ? 2 : usedAt > 0 ? 3 : 4;
      if (resumes.includes(unsaved)) return 0;
      return now() - usedAt > RESERVED_SECONDS ? 1 : undefined;
    };
    const known = this.of(project, pool);
    const ranked = known
      .flatMap(({ name, record }) => [rank(name, record) ?? []].flat().map((order) => ({ name, order })))
      .sort((a, b) => a.order - b.order);
    for (let index = 0; ; index++) {
      const name = ranked[index]?.name ?? nameOf(project, pool, known.length + index - ranked.length);
      const lease = this.tryLease(name);
      // Read again under the lock: another process may have used it meanwhile.
      if (lease && rank(name, lease.record) !== undefined) return lease;
      lease?.release();
    }
  }

  /** The user's folder takes one job at a time. Its "checkout" holds only caches and the setup key. */
  async leaseInPlace(folder: string, signal: AbortSignal): Promise<Lease> {
    const name = nameOf(folder, 'in-place', 0);
    return new Lease(name, this.path(name, 'json'), await lock(this.path(name, 'lock'), signal));
  }

  /** Resolves once nobody holds the checkout, or after `ms`. */
  async whenFree(name: string, ms: number): Promise<void> {
    (await lock(this.path(name, 'lock'), AbortSignal.timeout(ms)).catch(ignore))?.release();
  }

  tryLease(name: string): Lease | undefined {
    const held = tryToLock(this.path(name, 'lock'));
    return held && new Lease(name, this.path(name, 'json'), held);
  }

  of(project: string, pool: Pool): { name: string; record: CheckoutRecord }[] {
    const found = [];
    for (;;) {
      const name: string = nameOf(project, pool, found.length);
      if (!existsSync(this.path(name, 'lock'))) return found;
      found.push({ name, record: readRecord(this.path(name, 'json')) });
    }
  }

  all(): { name: string; record: CheckoutRecord }[] {
    return readdirSync(this.folder)
      .filter((file) => file.endsWith('.json'))
      .map((file) => ({ name: file.slice(0, -'.json'.length), record: readRecord(join(this.folder, file)) }));
  }

  /** Lock files are never removed, since two processes could then each lock a file of the same name. */
  private path(name: string, kind: 'lock' | 'json'): string {
    return join(this.folder, `${name}.${kind}`);
  }
}

function nameOf(project: string, pool: Pool | 'in-place', index: number): string {
  return `${createHash('sha256').update(project).digest('hex').slice(0, 12)}-${pool}-${index}`;
}

/** A record that a power cut damaged says no more than a missing one. */
function readRecord(file: string): CheckoutRecord {
  try {
    return readJson(file, recordSchema) ?? { usedAt: 0 };
  } catch {
    return { usedAt: 0 };
  }
}
