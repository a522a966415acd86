import { randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { type Lock, tryToLock } from '@lemming/base/lock.js';

const NEWBORN_MS = 60_000;

/** One executor among those that share a home. Its lock shows that it lives, and its sandboxes carry its id. */
export class Owner {
  private readonly id: string;
  private readonly held: Lock;
  private count = 0;

  constructor(private readonly folder: string) {
    this.id = randomBytes(6).toString('hex');
    const held = tryToLock(join(folder, this.id));
    if (!held) throw new Error(`Could not lock a new file in ${folder}.`);
    this.held = held;
  }

  newSandboxId(): string {
    return `${this.id}-${++this.count}`;
  }

  isOrphan(sandboxId: string): boolean {
    const owner = /^([0-9a-f]{12})-\d+$/.exec(sandboxId)?.[1];
    return owner !== undefined && !this.lives(owner);
  }

  /** A new file is left alone, since its owner may be just about to lock it. */
  forgetTheDead(): void {
    for (const owner of readdirSync(this.folder)) {
      const file = join(this.folder, owner);
      const made = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - made > NEWBORN_MS && !this.lives(owner)) rmSync(file, { force: true });
    }
  }

  release(): void {
    rmSync(join(this.folder, this.id), { force: true });
    this.held.release();
  }

  private lives(owner: string): boolean {
    const file = join(this.folder, owner);
    if (!existsSync(file)) return false;
    const taken = tryToLock(file);
    taken?.release();
    return taken === undefined;
  }
}
