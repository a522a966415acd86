import * as z from 'zod';
import { type Usage, usageSchema } from '@lemming/runners/events.js';

/** What an attempt or a run has spent over its agent runs. */
export const accountSchema = z.object({
  /** Absent where no runner reported any. Its cost is there only if every agent run's is known. */
  usage: usageSchema.optional(),
  /** The part of the cost that is known, which is what caps count, and the agent runs that are missing from it. */
  known_cost: z.number().default(0),
  unpriced: z.int().default(0),
});

export type Account = z.infer<typeof accountSchema>;

export function accountOf(usage: Usage | undefined): Account {
  return { usage, known_cost: usage?.cost ?? 0, unpriced: usage && usage.cost === undefined ? 1 : 0 };
}

/** `total`, with `less` taken out and `more` put in: an agent run's newer totals replace its older ones. */
export function rebook(total: Account, more: Account, less: Account = accountOf(undefined)): Account {
  const sum = (part: (account: Account) => number | undefined): number =>
    (part(total) ?? 0) + (part(more) ?? 0) - (part(less) ?? 0);
  const known_cost = Number(sum((account) => account.known_cost).toFixed(8));
  const unpriced = sum((account) => account.unpriced);
  const usage = (total.usage ?? more.usage) && {
    input: sum((account) => account.usage?.input),
    output: sum((account) => account.usage?.output),
    cached: sum((account) => account.usage?.cached),
    cost: unpriced === 0 ? known_cost : undefined,
  };
  return { usage, known_cost, unpriced };
}

export function sumAccounts(accounts: readonly Account[]): Account {
  return accounts.reduce<Account>((total, account) => rebook(total, account), accountOf(undefined));
}

export function tokensOf({ usage }: Account): number | undefined {
  return usage && usage.input + usage.output;
}
