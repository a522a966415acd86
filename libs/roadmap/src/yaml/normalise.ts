import { type Document, isMap, isNode, isScalar, isSeq, type Pair, Scalar, visit, type YAMLMap } from 'yaml';
import { isBlank, nameOf, pairOf, parseYaml } from './parse.js';

/** The same roadmap with a `tasks` key added, if that alone is missing. */
export function withTaskList(text: string): string | undefined {
  const { contents: root, directives } = parseYaml(text).document;
  const extensible = isMap(root)
    ? !root.flow && !pairOf(root, 'tasks') && /^\w/m.test(text)
    : !root || root.range[0] === root.range[1];
  return extensible && !directives.docEnd
    ? `${text}${/(^|\n)$/.test(text) ? '' : '\n'}tasks: []\n`
    : undefined;
}

/**
 * The same roadmap in a layout whose tasks can be edited one by one: a block list, with aliases written out.
 * Comments, order and unknown keys stay, but the whole text is printed again.
 */
export function normalise(text: string): string {
  const document: Document = parseYaml(text).document;
  visit(document, {
    Alias(_key, alias) {
      const copy = alias.resolve(document)?.clone();
      if (!isNode(copy)) return undefined;
      visit(copy, { Value: (_place, node) => void (node.anchor = undefined) });
      return Object.assign(copy, { comment: alias.comment, commentBefore: alias.commentBefore });
    },
  });
  visit(document, {
    Map(_key, map) {
      map.items = merged(map);
      map.anchor = undefined;
    },
    Seq: (_key, list) => void (list.anchor = undefined),
    Scalar(_key, scalar) {
      scalar.anchor = undefined;
      if (typeof scalar.value === 'string' && /(^|\s)\n$/.test(scalar.value))
        scalar.type = Scalar.QUOTE_DOUBLE;
    },
  });

  const root = isMap(document.contents) ? document.contents : document.createNode({});
  document.contents = Object.assign(root, { flow: false });
  const tasks = pairOf(root, 'tasks') ?? document.createPair('tasks', null);
  if (!root.items.includes(tasks)) root.items.push(tasks);
  const list = isSeq(tasks.value) ? tasks.value : document.createNode([]);
  list.items = list.items.filter((item) => !isBlank(item) && !(isScalar(item) && !String(item.value).trim()));
  tasks.value = Object.assign(list, { flow: list.items.length === 0, tag: undefined });
  if (document.directives) document.directives.docEnd = false;
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

/** A mapping's pairs, with those that `<<` brings in written out. */
function merged(map: YAMLMap): Pair[] {
  const isMerge = ({ key }: Pair): boolean => isScalar(key) && typeof key.value === 'symbol';
  const names = new Set(map.items.map(nameOf));
  return map.items.flatMap((pair) => {
    if (!isMerge(pair)) return pair;
    const sources = isSeq(pair.value) ? pair.value.items : [pair.value];
    return sources
      .flatMap((source) => (isMap(source) ? merged(source) : []))
      .filter((inherited) => names.size < names.add(nameOf(inherited)).size);
  });
}
