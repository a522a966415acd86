const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const dollars = new Intl.NumberFormat('en', { style: 'currency', currency: 'USD' });
const bytes = new Intl.NumberFormat('en', {
  notation: 'compact',
  maximumFractionDigits: 1,
  style: 'unit',
  unit: 'byte',
  unitDisplay: 'narrow',
});

export const formatTokens = (tokens: number) => compact.format(tokens);
/** In English, a billion bytes comes out as "BB". */
export const formatBytes = (size: number) =>
  bytes
    .format(size)
    .replace('BB', 'GB')
    .replace(/\d(?=[A-Z])/, '$& ');

/** A cost that no runner reported is unknown, which is not the same as free. */
export function formatCost(cost: number | undefined): string {
  if (cost === undefined) return 'unknown';
  return cost > 0 && cost < 0.005 ? '<$0.01' : dollars.format(cost);
}

export const counted = (count: number, noun: string) =>
  `${count.toLocaleString('en')} ${noun}${count === 1 ? '' : 's'}`;

export const firstLine = (text: string) => text.trimStart().slice(0, 300).split('\n', 1)[0] ?? '';

/** What `firstLine` leaves out. */
export const restOf = (text: string) => text.trimStart().slice(firstLine(text).length).trim();

/** "$1.20 · 340K tokens", or nothing before anything was spent. */
export function formatSpend({ tokens, cost }: { tokens?: number; cost?: number }): string {
  if (!tokens) return cost === undefined ? '' : formatCost(cost);
  return `${cost === undefined ? 'Cost unknown' : formatCost(cost)} · ${formatTokens(tokens)} tokens`;
}
