import { formatSeconds } from '@lemming/base/time.js';
import type { Config } from '@lemming/roadmap/schema.js';
import { type Account, tokensOf } from '../state/account.js';

export interface Spent {
  readonly cost: number;
  readonly tokens: number;
  readonly seconds: number;
}

export function spentOf(account: Account, seconds: number): Spent {
  return { cost: account.known_cost, tokens: tokensOf(account) ?? 0, seconds };
}

/** Which cap of the task or the run is reached, if any, with the command that raises it. */
export function capReached(scope: 'task' | 'run', config: Config, spent: Spent): string | undefined {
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
        scope === 'run' ? 'Run again to go on' : `To go on, raise it with \`lemming config set ${key}\``;
      return `Reached the ${scope}'s cap of ${show(cap)}, at ${show(used)}. The work is saved. ${remedy}.`;
    }
  }
  return undefined;
}

export function costLeft(...rooms: (readonly [cap: number | undefined, used: number])[]): number | undefined {
  const left = rooms.flatMap(([cap, used]) => (cap === undefined ? [] : Math.max(0, cap - used)));
  return left.length > 0 ? Math.min(...left) : undefined;
}
