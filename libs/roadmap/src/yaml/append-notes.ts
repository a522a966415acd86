import { type Fields, isList, printFields, printItems } from './print.js';
import { findList, lineEnd } from './sections.js';

/**
 * Agents add notes many times a task, and starting the YAML library would take a quarter of that command's time.
 * So this makes that one change by indentation alone, to a task in the usual layout. Otherwise it gives undefined.
 */
export function appendNotes(
  entry: string,
  indent: number,
  old: readonly string[],
  changes: Fields,
): string | undefined {
  const { progress, ...others } = changes;
  if (!isList(progress) || Object.keys(others).length > 0 || old.some((note, at) => note !== progress[at]))
    return undefined;
  const column = indent + 2;
  const margin = ' '.repeat(column);
  // The lines that start no further right than the keys: the dash's, each key's, and those of lists and comments.
  const [first = '', ...keys] = entry
    .split('\n')
    .filter(
      (line) => /^ *[^ #]/.test(line) && !line.startsWith(`${margin} `) && !line.startsWith(`${margin}- `),
    );
  const names = [first.replace(/^( *)- /, '$1  '), ...keys].map(
    (line) => /^ *([a-z_]+):( |$)/.exec(line)?.[1],
  );
  if (first.startsWith(`${margin.slice(2)}-  `) || names.some((name) => !name || name === 'outcomes'))
    return undefined;
  if (!names.includes('progress')) return entry + printFields({ progress }, column);

  const key = new RegExp(`(?<=\\n${margin}progress:)( \\[\\])?\\n`).exec(entry);
  const list = key && findList(entry, lineEnd(entry, key.index), column);
  if (!key || !list || list.deepComment) return undefined;
  const end = list.sizes.reduce((offset, size) => offset + size, list.start);
  return `${entry.slice(0, key.index)}\n${entry.slice(list.start, end)}${printItems(progress.slice(old.length), list.indent)}${entry.slice(end)}`;
}
