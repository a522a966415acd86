// Budgets count UTF-8 bytes, which follow tokens and the system's limits more closely than characters do.

const MARK = '…';

export const bytesOf = (text: string): number => Buffer.byteLength(text);

/** The start of a text, marked where it is cut. */
export function clip(text: string, budget: number): string {
  if (bytesOf(text) <= budget) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(Math.max(0, budget - bytesOf(MARK))));
  return text.slice(0, read) + MARK;
}

/** Both ends of a text, since a report names its subject first and its result last. */
export function clipMiddle(text: string, budget: number): string {
  if (bytesOf(text) <= budget) return text;
  const half = Math.floor(budget / 2);
  const end = Buffer.from(text)
    .subarray(-half)
    .toString()
    .replace(/^\uFFFD+/, '');
  return clip(text, half) + end;
}

export function oneLine(text: string, budget: number): string {
  return clip(
    text
      .slice(0, 4 * budget)
      .replace(/\s+/g, ' ')
      .trim(),
    budget,
  );
}

/** The lines for as many of the first items as fit. Later items are never rendered. */
export function fitting<Item>(
  items: readonly Item[],
  budget: number,
  render: (item: Item, index: number) => string,
): string[] {
  const lines: string[] = [];
  let left = budget;
  for (const [index, item] of items.entries()) {
    const line = render(item, index);
    left -= bytesOf(line) + 1;
    if (left < 0) break;
    lines.push(line);
  }
  return lines;
}
