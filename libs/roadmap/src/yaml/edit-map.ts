import { isMap, isScalar, isSeq, type Pair, Scalar, type YAMLMap, type YAMLSeq } from 'yaml';
import { OLD_KEYS } from '../keys.js';
import { sharedEnds } from '../store/snapshot.js';
import { nameOf, parseYaml, rangeOf } from './parse.js';
import {
  type Fields,
  isList,
  type Printed,
  printFields,
  printItems,
  printValue,
  type Value,
} from './print.js';
import { lineEnd, lineStart } from './sections.js';

/** The file's layout allows no edit of single lines. */
export class AwkwardLayout extends Error {}

type Splice = readonly [start: number, end: number, text: string];

const FIRST_KEYS: ReadonlySet<string> = new Set(['id', 'context']);
const NEW_NAMES = new Map<string, string>(Object.entries(OLD_KEYS).map(([name, old]) => [old, name]));

/**
 * Sets or removes keys of a block mapping by changing only their lines, and reads the result back to be sure.
 * `find` picks the mapping from the text's root node. The text ends with a newline.
 */
export function editMap(text: string, find: (root: unknown) => unknown, changes: Fields): string {
  const root = parseYaml(text).document.contents;
  const map = find(root);
  if (!isMap(map) || map.flow) throw new AwkwardLayout();
  const [first] = rangeOf(map.items[0]?.key);
  const indent = first - lineStart(text, first);
  const last = map === root ? text.length : endOfPair(text, map.items.at(-1));

  const splices: Splice[] = [];
  const appended: Splice[] = [];
  for (const [key, value] of Object.entries(changes)) {
    const pairs = map.items.filter((pair) => currentName(pair) === key);
    const kept = value === undefined ? undefined : pairs.shift();
    splices.push(...pairs.map((pair) => removal(text, pair)));
    if (value === undefined) continue;
    if (kept) splices.push(replacement(text, kept, value, indent));
    else if (!FIRST_KEYS.has(key)) appended.push([last, last, printFields({ [key]: value }, indent)]);
    else
      splices.unshift([first, first, printFields({ [key]: value }, indent).trimStart() + ' '.repeat(indent)]);
  }

  let edited = '';
  let cursor = 0;
  for (const [start, end, insert] of [...splices, ...appended].sort((a, b) => a[0] - b[0])) {
    edited += text.slice(cursor, Math.max(cursor, start)) + insert;
    cursor = end;
  }
  edited += text.slice(cursor);
  const result = find(parseYaml(edited).document.contents);
  if (!isMap(result) || meaning(result, {}) !== meaning(map, changes)) throw new AwkwardLayout();
  return edited;
}

/** Puts `printed` in the place of a node that follows the `:` or `-` which ends at `from`. A comment on that line stays. */
export function replaceNode(text: string, from: number, node: unknown, { inline, below }: Printed): Splice {
  const end = lineEnd(text, Math.max(from, rangeOf(node)[1] - 1));
  const isBlock = isScalar(node)
    ? node.type === Scalar.BLOCK_LITERAL || node.type === Scalar.BLOCK_FOLDED
    : (isSeq(node) || isMap(node)) && !node.flow;
  const rest = isBlock
    ? text.slice(from, lineEnd(text, from))
    : text.slice(Math.max(from, rangeOf(node)[1]), end);
  const comment = /[ \t]*#.*/.exec(rest)?.[0].replace(/^#/, ' #') ?? '';
  return [from, end, `${inline}${comment}\n${below}`];
}

export function afterColon(text: string, pair: Pair): number {
  return text.indexOf(':', rangeOf(pair.key)[1]) + 1;
}

function replacement(text: string, pair: Pair, value: Value, indent: number): Splice {
  const old = pair.value;
  if (isList(value) && value.length > 0 && isSeq(old) && !old.flow) return listEdit(text, old, value);
  const listStyle = isSeq(old) && old.items.length > 0 ? (old.flow ? 'FLOW_LIST' : 'BLOCK_LIST') : undefined;
  const printed = printValue(value, indent, nameOf(pair), isScalar(old) ? old.type : listStyle);
  return replaceNode(text, afterColon(text, pair), old, printed);
}

/** Leaves the items at both ends that stay the same as they are written. */
function listEdit(text: string, list: YAMLSeq, items: readonly string[]): Splice {
  const old = list.items;
  const { head, tail } = sharedEnds(old.length, items.length, (before, after) => {
    const node = old[before];
    return isScalar(node) && node.value === items[after];
  });
  const top = lineStart(text, rangeOf(list)[0]);
  const endOf = (count: number): number =>
    count === 0 ? top : lineEnd(text, rangeOf(old[count - 1])[1] - 1);
  const indent = rangeOf(list)[0] - top;
  const end = endOf(old.length - tail);
  const comments = /^([ \t]*(#.*)?\n)*/.exec(text.slice(endOf(head), end))?.[0] ?? '';
  return [endOf(head), end, comments + printItems(items.slice(head, items.length - tail), indent)];
}

function removal(text: string, pair: Pair): Splice {
  const [key] = rangeOf(pair.key);
  const line = lineStart(text, key);
  const sharesLineWithDash = text.slice(line, key).trim() !== '';
  return sharesLineWithDash ? [key, endOfPair(text, pair), '\n'] : [line, endOfPair(text, pair), ''];
}

function endOfPair(text: string, pair?: Pair): number {
  return lineEnd(text, Math.max(rangeOf(pair?.key)[1], rangeOf(pair?.value)[1] - 1));
}

function currentName(pair: Pair): string {
  return NEW_NAMES.get(nameOf(pair)) ?? nameOf(pair);
}

/** What a mapping says once `changes` are made, in a form that can be compared. */
function meaning(map: YAMLMap, changes: Fields): string {
  const asText = (_key: string, value: unknown): unknown =>
    typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
  const kept = map.items
    .map((pair) => [currentName(pair), pair.value] as const)
    .filter(([key]) => !Object.hasOwn(changes, key));
  const set = Object.entries(changes).filter(([, value]) => value !== undefined);
  return [...kept, ...set]
    .map((entry) => JSON.stringify(entry, asText))
    .sort()
    .join();
}
