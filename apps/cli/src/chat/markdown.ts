import { lexer, type MarkedToken, type Token } from 'marked';
import colors from 'picocolors';
import { harmless } from '../output.js';

/** Markdown in a terminal's own styles. Each piece of text is made harmless last, since `&#27;` is an escape too. */
export function renderMarkdown(text: string): string {
  return blocks(lexer(text), '\n\n');
}

function blocks(tokens: readonly Token[], gap: string): string {
  return tokens.map(render).filter(Boolean).join(gap);
}

function render(given: Token): string {
  const token = given as MarkedToken;
  switch (token.type) {
    case 'space':
      return '';
    case 'heading':
    case 'strong':
      return colors.bold(blocks(token.tokens, ''));
    case 'em':
      return colors.italic(blocks(token.tokens, ''));
    case 'codespan':
      return colors.cyan(harmless(token.text));
    case 'code':
      return colors.cyan(harmless(token.text).replaceAll(/^/gm, '  '));
    case 'blockquote':
      return blocks(token.tokens, '\n').replaceAll(/^/gm, '│ ');
    case 'list': {
      const items = token.items.map((item, index) => {
        const mark = token.ordered ? `${Number(token.start) + index}. ` : '• ';
        return mark + blocks(item.tokens, '\n').replaceAll('\n', `\n${' '.repeat(mark.length)}`);
      });
      return items.join('\n');
    }
    case 'paragraph':
    case 'text':
      return token.tokens ? blocks(token.tokens, '') : harmless(token.text);
    default:
      return harmless(token.raw);
  }
}
