import type { Block } from './blocks.js';

/** Comments, strings and characters, which may hold brackets, and then the marks that give a file its shape. */
const TOKEN =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|\bb?r(#*)"[^]*?(?:"\1|$)|"[^"\\]*(?:\\[^][^"\\]*)*"?|'(?:\\.[^'\n]{0,8}|[^'\\])'|[{}()[\];]/gu;
const FOR_TESTS = /^[ \t]*#\[(cfg\((all\()?test\b|(\w+::)*test\b)/m;

/** Rust keeps tests in the file that they test. These are its top-level items, where the check's are those for tests. */
export function rustBlocks(text: string): Block[] {
  const items: string[] = [];
  let [start, depth, body] = [0, 0, -1];
  const heads: string[] = [];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === '{' && depth === 0 && body < 0) body = index;
    if (token.length === 1 && '{(['.includes(token)) depth++;
    if (token.length === 1 && '})]'.includes(token)) depth--;
    const ends = token === ';' || (token === '}' && text[index + 1] !== ';');
    if (depth !== 0 || !ends) continue;
    items.push(text.slice(start, index + 1));
    heads.push(text.slice(start, body < 0 ? index : body));
    [start, body] = [index + 1, -1];
  }
  const blocks = items.map((item, at) => ({
    text: item,
    key: FOR_TESTS.test(heads[at] ?? '') ? 'test' : undefined,
  }));
  return [...blocks, { text: text.slice(start) }];
}
