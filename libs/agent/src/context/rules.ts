import { lexer, type Token, walkTokens } from 'marked';
import { oneLine } from '../clip.js';

const FIRM = /\b(must|never|always|only|avoid|do not|don't|no|use)\b/i;

/** The rules themselves without their headings, examples and markup. If not all fit, the firmest do. */
export function condenseRules(markdown: string, limit: number): string {
  const rules: string[] = [];
  void walkTokens(lexer(markdown), (token: Token) => {
    if ((token.type !== 'paragraph' && token.type !== 'text') || !token.tokens) return;
    const sentences = token.raw.split(/(?<=[.!])\s+(?=[A-Z])|(?<=\S)\n(?=[A-Z])/);
    rules.push(...sentences.map((sentence) => oneLine(sentence, 160)).filter(Boolean));
  });
  let room = limit;
  const byWeight = [...new Set(rules)].sort((a, b) => Number(FIRM.test(b)) - Number(FIRM.test(a)));
  const kept = byWeight.filter((rule) => rule.length + 3 <= room && (room -= rule.length + 3) >= 0);
  return [...new Set(rules)]
    .filter((rule) => kept.includes(rule))
    .map((rule) => `- ${rule}`)
    .join('\n');
}
