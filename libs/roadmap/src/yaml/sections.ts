/** Where the block list under the top-level `tasks:` key lies in a file. */
export interface Sections {
  /** The offset after the `tasks:` line. */
  readonly start: number;
  /** The size of each entry, with the comments and blank lines above it. */
  readonly sizes: number[];
  readonly indent: number;
}

/** The `tasks:` line, up to its comment. */
export const TASKS_KEY =
  /^(?<key>(?:\uFEFF|\xEF\xBB\xBF)?["']?tasks["']? *:)(?:[ \t]+\[ *\])?(?=[ \t]*$|[ \t]+#)/im;

const DEFAULT_INDENT = 2;

/**
 * Goes by indentation alone: in YAML, each line of an entry lies to the right of its dash. So entries can be parsed
 * apart from each other, and one that does not parse is a fault of the file.
 */
export function findSections(bytes: Buffer): Sections | undefined {
  const text = bytes.toString('latin1');
  const key = TASKS_KEY.exec(text);
  if (!key || /\r(?!\n)/.test(text)) return undefined;
  const start = lineEnd(text, key.index);
  if (key[0].endsWith(']')) return { start, sizes: [], indent: DEFAULT_INDENT };

  const ends: number[] = [];
  const lead = / *(?:([ \t]*\r?\n|[ \t]*$)|([ \t]*#)|(-(?:\s|$)))?/y;
  let indent: number | undefined;
  for (let line = start; line < text.length; line = lineEnd(text, line)) {
    lead.lastIndex = line;
    const [whole = '', blank, comment, dash] = lead.exec(text) ?? [];
    const column = whole.length - (blank ?? comment ?? dash ?? '').length;
    if (blank !== undefined || (comment && column <= (indent ?? Infinity))) continue;
    if (dash && column === (indent ??= column)) ends.push(lineEnd(text, line));
    else if (indent !== undefined && column > indent) ends[ends.length - 1] = lineEnd(text, line);
    else if (column === 0 && !dash && text[line] !== '\t' && text[line] !== '[') break;
    else return undefined;
  }
  const sizes = ends.map((end, index) => end - (ends[index - 1] ?? start));
  return { start, sizes, indent: indent ?? DEFAULT_INDENT };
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
