import { lexer, type Tokens } from 'marked';
import { Refusal } from '@lemming/base/refusal.js';

// A guide can be 200 KB, and an agent pays for all that it reads.

const isHeading = (token: { type: string }): token is Tokens.Heading => token.type === 'heading';

export function outline(guide: string): string[] {
  return lexer(guide)
    .filter(isHeading)
    .map(({ depth, text }) => `${'  '.repeat(depth - 1)}${text}`);
}

/** Each section whose heading holds `words`, with those below it. */
export function sectionsAbout(guide: string, words: string): string {
  const wanted = words.trim().toLowerCase();
  let open: number | undefined;
  const kept = lexer(guide).filter((token) => {
    if (isHeading(token) && token.depth <= (open ?? Infinity))
      open = token.text.toLowerCase().includes(wanted) ? token.depth : undefined;
    return open !== undefined;
  });
  if (kept.length > 0) return kept.map(({ raw }) => raw).join('');
  throw new Refusal('not-found', `No heading of this guide holds "${words}". List them with --outline.`);
}
