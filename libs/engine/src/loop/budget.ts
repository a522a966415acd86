import { formatSeconds } from '@lemming/base/time.js';
import type { Config } from '@lemming/roadmap/schema.js';
import { type Account, tokensOf } from '../state/account.js';

const LEAST_SHARE = 0.01;

export interface Spent {
  readonly cost: number;
  readonly tokens: number;
  readonly seconds: number;
}

export function spentOf(account: Account, seconds: number): Spent {
  return { cost: account.known_cost, tokens: tokensOf(account) ?? 0, seconds };
}

/** Which cap of the task or the run is reached, if any, with the command that raises it. */
export function capReached(
  scope: 'task' | 'run',
  config: Config,
  spent: Spent,
  lemming = 'lemming',
): string | undefined {
  const caps = [
    { key: `max_${scope}_cost`, used: spent.cost, show: (cost: number) => `$${cost.toFixed(2)}` },
    { key: `max_${scope}_tokens`, used: spent.tokens, show: (tokens: number) => `${tokens} tokens` },
    {
      key: `max_${scope}_time`,
      used: spent.seconds / 60,
      show: (minutes: number) => formatSeconds(minutes * 60),
    },
  ] as const;
  for (const { key, used, show } of caps) {
    const cap = config[key];
    if (cap !== undefined && used >= cap) {
      const remedy =
        scope === 'run' ? 'Run again to go on' : `To go on, raise it with \`${lemming} config set ${key}\``;
      return `Reached the ${scope}'s cap of ${show(cap)}, at ${show(used)}. The work is saved. ${remedy}.`;
    }
  }
  return undefined;
}

export function costLeft(...rooms: (readonly [cap: number | undefined, used: number])[]): number | undefined {
  const left = rooms.flatMap(([cap, used]) => (cap === undefined ? [] : Math.max(0, cap - used)));
  return left.length > 0 ? Math.min(...left) : undefined;
}

/**
 * Dollars of the run's cap for an attempt that is about to start: an equal part of what running attempts do not hold.
 * A CLI that states its cost only at its end must stop itself, so attempts that each got all that is left would
 * together spend a multiple of the cap. With too little free, it must wait until one of them ends.
 */
export function costShare(left: number, held: readonly number[], starting: number): number | 'waiting' {
  const free = held.reduce((rest, share) => rest - share, left);
  return held.length > 0 && free < LEAST_SHARE ? 'waiting' : free / starting;
}
