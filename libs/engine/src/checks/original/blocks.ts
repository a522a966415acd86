/** A piece of a file. One with a `key` belongs to the check. */
export interface Block {
  readonly text: string;
  readonly key?: string;
}

/** The text of `after`, in which each block of the check gives way to the old one of its key, or to nothing. */
export function swapBlocks(before: readonly Block[], after: readonly Block[]): string {
  const old = new Map<string, string[]>();
  for (const { key, text } of before.toReversed()) {
    if (key === undefined) continue;
    const texts = old.get(key) ?? [];
    // Blank lines after a block belong to whatever was added below it.
    texts.push(`${text.trimEnd()}\n`);
    old.set(key, texts);
  }
  const swapped = after.map(({ key, text }) => (key === undefined ? text : (old.get(key)?.pop() ?? '')));
  const removed = [...old.values()].flat().reverse();
  return [swapped.join(''), ...removed].join('\n');
}
