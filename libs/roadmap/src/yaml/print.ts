import type { Scalar } from 'yaml';

// Adding a task or a note needs only this file, so it does not load the YAML library.

/** How a value was written: the kind of a text, or whether a list was on one line. */
export type Style = Scalar.Type | 'FLOW_LIST' | 'BLOCK_LIST';

export type Value = string | number | boolean | readonly string[] | Fields;

/** An undefined value stands for a key that is absent. */
export interface Fields {
  readonly [key: string]: Value | undefined;
}

/** A value as it follows `key:` or `-`: what goes on that line, and the whole lines below. */
export interface Printed {
  readonly inline: string;
  readonly below: string;
}

/** What YAML 1.1 takes for a line break or does not allow as it is. A tab is safe only inside quotes and blocks. */
const UNPRINTABLE = /[^\t\n -~\u00a0-\u2027\u202a-\ud7ff\ue000-\ufefe\uff00-\ufffd\u{10000}-\u{10ffff}]/gu;
/** Numbers, dates and YAML's own marks all start with something other than a letter. */
const NOT_PLAIN =
  /^[^a-z/(\u00c0-\uffff]|^(|y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$|[\t\n]|: | #|[:\s]$|^\s/i;
/** Lists of names, which read best on one line. */
const INLINE_LISTS: ReadonlySet<string> = new Set(['needs', 'needed_by', 'hooks']);

/** `indent` is the column of the key or dash. `style` is that of the value that is replaced. */
export function printValue(value: Value, indent: number, key = '', style?: Style): Printed {
  if (typeof value === 'number' && !Number.isFinite(value))
    throw new Error(`The value of ${key} is ${value}`);
  if (typeof value === 'number' || typeof value === 'boolean') return { inline: ` ${value}`, below: '' };
  if (typeof value === 'string') return printText(value, indent, style);
  if (!isList(value)) {
    const below = printFields(value, indent + 2);
    return { inline: below ? '' : ' {}', below };
  }
  const inline = style === 'FLOW_LIST' || (style !== 'BLOCK_LIST' && INLINE_LISTS.has(key));
  if (value.length > 0 && !inline) return { inline: '', below: printItems(value, indent + 2) };
  const items = value.map((item) => (/[,[\]{}:?]/.test(item) ? quote(item) : oneLine(item)));
  return { inline: ` [${items.join(', ')}]`, below: '' };
}

export function printEntry(fields: Fields, indent: number): string {
  return `${' '.repeat(indent)}- ${printFields(fields, indent + 2).trimStart()}`;
}

export function printFields(fields: Fields, indent: number): string {
  return Object.entries(fields)
    .map(([key, value]) =>
      value === undefined ? '' : lines(`${key}:`, printValue(value, indent, key), indent),
    )
    .join('');
}

export function printItems(items: readonly string[], indent: number): string {
  return items.map((item) => lines('-', printText(item, indent), indent)).join('');
}

export function isList(value: Value | undefined): value is readonly string[] {
  return Array.isArray(value);
}

function lines(lead: string, { inline, below }: Printed, indent: number): string {
  return `${' '.repeat(indent)}${lead}${inline}\n${below}`;
}

function printText(text: string, indent: number, style?: Style): Printed {
  // A block cannot start with a blank, and only one that keeps the blank lines after it can end with several.
  const fitsBlock = /^\S/.test(text) && !/\s\n$|\n[ \t]+$/.test(text) && text.search(UNPRINTABLE) < 0;
  if (!fitsBlock || !(text.includes('\n') || style === 'BLOCK_LITERAL')) {
    return { inline: ` ${oneLine(text, style)}`, below: '' };
  }
  const margin = ' '.repeat(indent + 2);
  const body = text.replace(/\n$/, '').split('\n');
  return {
    inline: text.endsWith('\n') ? ' |' : ' |-',
    below: body.map((line) => `${line && margin}${line}\n`).join(''),
  };
}

function oneLine(text: string, style?: Style): string {
  return style === 'QUOTE_DOUBLE' || style === 'QUOTE_SINGLE' || !isPlain(text) ? quote(text, style) : text;
}

/** Whether readers of both YAML 1.1 and 1.2 take it for this text without quotes. */
function isPlain(text: string): boolean {
  return !NOT_PLAIN.test(text) && text.search(UNPRINTABLE) < 0;
}

function quote(text: string, style?: Style): string {
  const single = style === 'QUOTE_SINGLE' || (style !== 'QUOTE_DOUBLE' && !text.includes("'"));
  if (single && !text.includes('\n') && text.search(UNPRINTABLE) < 0)
    return `'${text.replaceAll("'", "''")}'`;
  return JSON.stringify(text).replace(
    UNPRINTABLE,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
