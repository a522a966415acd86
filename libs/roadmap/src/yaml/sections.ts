/** Where a block list lies in a text. */
export interface Sections {
  /** The offset after the line of its key. */
  readonly start: number;
  /** The size of each entry, with the comments and blank lines above it. */
  readonly sizes: number[];
  readonly indent: number;
  /** A comment at its start lies so far to the right that a block text put above it would take it in. */
  readonly deepComment: boolean;
}

/** The `tasks:` line, up to its comment. */
export const TASKS_KEY =
  /^(?<key>(?:\uFEFF|\xEF\xBB\xBF)?["']?tasks["']? *:)(?:[ \t]+\[ *\])?(?=[ \t]*$|[ \t]+#)/im;

/** The list under a file's top-level `tasks:` key. */
export function findSections(bytes: Buffer): Sections | undefined {
  const text = bytes.toString('latin1');
  const key = TASKS_KEY.exec(text);
  if (!key || /\r(?!\n)/.test(text)) return undefined;
  const list = findList(text, lineEnd(text, key.index), 0);
  return key[0].endsWith(']') && list?.sizes.length ? undefined : list;
}

/**
 * The block list that starts at `start`, below a key in column `keyColumn`. It goes by indentation alone: in YAML,
 * each line of an entry lies to the right of its dash. So entries can be parsed apart from each other, and one that
 * does not parse is a fault of the file.
 */
export function findList(text: string, start: number, keyColumn: number): Sections | undefined {
  const ends: number[] = [];
  const lead = / *(?:([ \t]*\r?\n|[ \t]*$)|([ \t]*#)|(-(?:[ \t\r\n]|$)))?/y;
  let indent: number | undefined;
  let deepest = 0;
  for (let line = start; line < text.length; line = lineEnd(text, line)) {
    lead.lastIndex = line;
    const [whole = '', blank, comment, dash] = lead.exec(text) ?? [];
    const column = whole.length - (blank ?? comment ?? dash ?? '').length;
    if (comment && indent === undefined) deepest = Math.max(deepest, column);
    if (blank !== undefined || (comment && column <= (indent ?? Infinity))) continue;
    if (dash && column >= keyColumn && column === (indent ??= column)) ends.push(lineEnd(text, line));
    else if (indent !== undefined && column > indent) ends[ends.length - 1] = lineEnd(text, line);
    else if (column === keyColumn && !dash && !/[\t[]/.test(text.charAt(line + column))) break;
    else return undefined;
  }
  indent ??= keyColumn + 2;
  const sizes = ends.map((end, index) => end - (ends[index - 1] ?? start));
  return { start, sizes, indent, deepComment: deepest > indent };
}

/** Cuts a file into what is above the tasks, each task, and what is below. */
export function cut(
  bytes: Buffer,
  { start, sizes }: { start: number; sizes: readonly number[] },
): { head: Buffer; entries: Buffer[]; tail: Buffer } {
  let end = start;
  const entries = sizes.map((size) => bytes.subarray(end, (end += size)));
  return { head: bytes.subarray(0, start), entries, tail: bytes.subarray(end) };
}

/** The offset after the line that holds `offset`. */
export function lineEnd(text: string, offset: number): number {
  return text.indexOf('\n', offset) + 1 || text.length;
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** Text as the parser and the editor take it: no byte order mark, and LF at each line's end. */
export function plainText(bytes: Buffer): string {
  return bytes
    .toString()
    .replace(/^\uFEFF/, '')
    .replace(/\r\n?/g, '\n');
}
