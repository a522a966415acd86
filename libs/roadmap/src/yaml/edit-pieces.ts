import { isMap, isScalar, isSeq, type Pair, stringify, type YAMLMap } from 'yaml';
import { afterColon, AwkwardLayout, editMap, replaceNode } from './edit-map.js';
import { isBlank, nameOf, pairOf, parseYaml, rangeOf } from './parse.js';
import { type Fields, type Printed, printValue } from './print.js';

const firstEntry = (root: unknown): unknown => (isSeq(root) ? root.items[0] : undefined);
const configPair = (root: unknown) => (isMap(root) ? pairOf(root, 'config') : undefined);

/** Edits the lines of one task. A bare text or a `{…}` mapping becomes a block mapping first. */
export function editEntry(text: string, indent: number, changes: Fields): string {
  const root = parseYaml(text).document.contents;
  const entry = firstEntry(root);
  if (isMap(entry) && !entry.flow) return editMap(text, firstEntry, changes);
  let printed: Printed;
  if (isScalar(entry)) {
    const { inline, below } = printValue(String(entry.value), indent + 2, 'description', entry.type);
    printed = { inline: ` description:${inline}`, below };
  } else if (isMap(entry)) printed = { inline: '', below: asBlock(entry, indent + 2) };
  else throw new AwkwardLayout();
  const [start, end, block] = replaceNode(text, rangeOf(root)[0] + 1, entry, printed);
  return editMap(text.slice(0, start) + block.replace(/^\n +/, ' ') + text.slice(end), firstEntry, changes);
}

/** Edits the file's text without its tasks. */
export function editFrame(frame: string, context: string | undefined, settings: Fields): string {
  const text = context === undefined ? frame : editMap(frame, (root) => root, { context });
  if (Object.keys(settings).length === 0) return text;
  const pair = configPair(parseYaml(text).document.contents);
  const config = pair?.value;
  const isRemoved = (each: Pair): boolean =>
    Object.hasOwn(settings, nameOf(each)) && settings[nameOf(each)] === undefined;
  if (!pair || isBlank(config) || (isMap(config) && config.items.every(isRemoved))) {
    return editMap(text, (root) => root, { config: settings });
  }
  const find = (root: unknown): unknown => configPair(root)?.value;
  if (!isMap(config) || !config.flow) return editMap(text, find, settings);
  const [start, end, block] = replaceNode(text, afterColon(text, pair), config, {
    inline: '',
    below: asBlock(config, 2),
  });
  return editMap(text.slice(0, start) + block + text.slice(end), find, settings);
}

function asBlock(map: YAMLMap, indent: number): string {
  const block = Object.assign(map.clone(), { flow: false, comment: undefined, commentBefore: undefined });
  const text = stringify(block, {
    schema: 'failsafe',
    customTags: ['null'],
    lineWidth: 0,
    flowCollectionPadding: false,
  });
  return text.replace(/(?<=^|\n)(?=[^\n])/g, ' '.repeat(indent));
}
