import { now } from '@lemming/base/time.js';
import type { Backend } from './backend.js';
import type { CheckoutRecord, Checkouts } from './checkouts/checkouts.js';
import type { Owner } from './owner.js';
import { ignore } from './settle.js';

/** Clears away dead processes' sandboxes and idle checkouts. What it cannot remove now waits for the next sweep. */
export async function sweep(
  backend: Backend,
  owner: Owner,
  checkouts: Checkouts,
  keepDays: number,
): Promise<void> {
  for (const id of await backend.list()) {
    if (owner.isOrphan(id)) await backend.destroy(id).catch(ignore);
  }
  owner.forgetTheDead();

  const isIdle = ({ unsaved, usedAt }: CheckoutRecord): boolean =>
    unsaved === undefined && now() - usedAt > keepDays * 86_400;
  for (const { name, record } of checkouts.all()) {
    const lease = isIdle(record) ? checkouts.tryLease(name) : undefined;
    if (!lease) continue;
    try {
      if (!isIdle(lease.record)) continue;
      lease.update({ setupKey: undefined });
      await backend.removeCheckout(name).then(() => lease.forget(), ignore);
    } finally {
      lease.release();
    }
  }
}
