import { mkdir, readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { openCheckout } from '@lemming/workspace/checkout.js';
import type { Checkout } from '@lemming/workspace/workspace.js';
import type { Order } from '../channel/protocol.js';
import { removeTree } from '../remove-tree.js';
import { ignore } from '../settle.js';
import { Declined, type Uplink } from './uplink.js';

type Plan = NonNullable<Order['checkout']>;

/** A job's checkout: brought to the job's commit, then saved now and then. */
export class Workbench {
  private checkout: Checkout;
  private saving: Promise<unknown> = Promise.resolve();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly folder: string,
    private readonly plan: Plan,
    private readonly uplink: Uplink,
  ) {
    this.checkout = openCheckout(folder);
  }

  /** Gives whether the checkout started from nothing, in which case no earlier setup holds. */
  async fill(): Promise<boolean> {
    await mkdir(this.folder, { recursive: true });
    if ((await readdir(this.folder)).length > 0) {
      if (this.plan.unsaved === 'resume') return false;
      if (this.plan.unsaved) {
        // A checkout that is too damaged to save has nothing more to give.
        await this.save().catch(unlessDeclined);
        await this.uplink.report({ kind: 'resetting' });
      }
      if (await this.refill().then(() => true, unlessDeclined)) return false;
    }
    await this.uplink.report({ kind: 'emptying' });
    // The folder itself may be a mount point.
    for (const entry of await readdir(this.folder)) await removeTree(join(this.folder, entry));
    this.checkout = openCheckout(this.folder);
    await this.refill();
    return true;
  }

  hasLeftovers(): Promise<boolean> {
    return this.checkout.hasLeftovers();
  }

  /** A failed checkpoint is tried again, and the last save reports the cause. */
  startCheckpoints(seconds: number): void {
    const timer = setTimeout(() => {
      void this.save()
        .catch(ignore)
        .then(() => this.timer?.refresh());
    }, seconds * 1000);
    this.timer = timer;
  }

  saveLast(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return this.save();
  }

  private save(): Promise<void> {
    const saved = this.saving.then(() =>
      this.checkout.save((commit, bundle) => this.uplink.save(commit, bundle)),
    );
    this.saving = saved.catch(ignore);
    return saved;
  }

  private async refill(): Promise<void> {
    await this.checkout.fill(this.plan.commit, await this.uplink.bundle(await this.checkout.have()));
  }
}

function unlessDeclined(error: unknown): undefined {
  if (error instanceof Declined) throw error;
  return undefined;
}
