import {
  Composer,
  type CST,
  type Document,
  isAlias,
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  Lexer,
  type Pair,
  Parser,
  Scalar,
  type YAMLMap,
} from 'yaml';
import { quoted } from '../faults.js';
import { keyName } from '../keys.js';
import { lineEnd, lineStart } from './sections.js';

/** What is wrong with a piece of YAML, and at which offset of its text. */
export class YamlFault extends Error {
  constructor(
    readonly offset: number,
    message: string,
  ) {
    super(message);
  }
}

export interface Parsed {
  readonly document: Document.Parsed;
  /** Whether a value depends on lines outside itself: by an alias, or by keeping the blank lines after it. */
  readonly entangled: boolean;
  /** In a piece of a file this is no fault yet: the anchor may be in another piece. */
  readonly looseAlias?: YamlFault;
}

const MAX_DEPTH = 64;
const MAX_TOKENS = 1_000_000;
const MAX_ALIASES = 2000;
const MAX_EXPANDED = 40_000_000;
/** What a value counts towards the expanded size, besides its text. */
const NODE_WEIGHT = 64;

/** Common causes that the parser's own message does not name, by what the line holds. */
const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [/^(<{7}|={7}|>{7})/, 'Resolve the merge conflict.'],
  [/^```/, 'Remove the Markdown fence.'],
  [/\u00a0/, 'Replace the no-break space with an ordinary one.'],
  [/^ *\t/, 'Indent with spaces.'],
];

/** Every scalar but null is read as text, because ids such as 589e4219 and 03974734 are no numbers. */
export function parseYaml(text: string): Parsed {
  const composer = new Composer({
    schema: 'failsafe',
    customTags: ['null'],
    merge: true,
    uniqueKeys: false,
    logLevel: 'silent',
  });
  const [document, second] = composer.compose(tokens(text), true, text.length);
  if (!document) throw new YamlFault(0, 'It holds no YAML document.');
  const [error] = document.errors;
  if (error) throw new YamlFault(error.pos[0], `${error.message}. ${remedy(text, error.pos[0])}`);
  if (second) throw new YamlFault(second.range[0], 'A second YAML document starts here. Remove its "---".');
  return { document, ...inspect(document, text) };
}

export function nameOf(pair: Pair): string {
  return isScalar(pair.key) ? keyName(String(pair.key.value)) : '';
}

export function pairOf(map: YAMLMap, name: string): Pair | undefined {
  return map.items.find((pair) => nameOf(pair) === name);
}

export function isBlank(node: unknown): boolean {
  return node === null || node === undefined || (isScalar(node) && node.value === null);
}

export function rangeOf(node: unknown): readonly [start: number, end: number, ...rest: number[]] {
  return (isNode(node) && node.range) || [0, 0];
}

function remedy(text: string, offset: number): string {
  const line = text.slice(lineStart(text, offset), lineEnd(text, offset));
  return (
    REMEDIES.find(([sign]) => sign.test(line))?.[1] ??
    'Check the indentation, and quote a text that holds ": ".'
  );
}

function* tokens(text: string): Generator<CST.Token> {
  const parser = new Parser();
  let count = 0;
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (parser.stack.length > MAX_DEPTH) {
      throw new YamlFault(parser.offset, `It is nested deeper than the limit of ${MAX_DEPTH} levels.`);
    }
    if ((count += 1) > MAX_TOKENS) {
      throw new YamlFault(
        parser.offset,
        'It is too large to read in one piece. Write the tasks as a plain list without aliases.',
      );
    }
  }
  yield* parser.end();
}

/** Refuses keys that come twice and aliases that expand too far, each in linear time. */
function inspect(document: Document, text: string): Omit<Parsed, 'document'> {
  const weights = new Map<string, number>();
  let aliases = 0;
  let looseAlias: YamlFault | undefined;
  let keepsBlankLines = false;

  function weigh(node: unknown): number {
    if (isPair(node)) return weigh(node.key) + weigh(node.value);
    const [offset] = rangeOf(node);
    if (isAlias(node)) {
      const weight = weights.get(node.source);
      if (weight === undefined)
        looseAlias ??= new YamlFault(
          offset,
          `The alias *${node.source} has no anchor above it. Quote a text that starts with "*".`,
        );
      if ((aliases += 1) > MAX_ALIASES)
        throw new YamlFault(offset, `It has more aliases than the limit of ${MAX_ALIASES}.`);
      return weight ?? 0;
    }
    if (!isNode(node)) return 0;
    if (node.anchor) weights.set(node.anchor, Infinity);
    let weight = NODE_WEIGHT;
    if (isMap(node)) refuseTwinKeys(node);
    if (isCollection(node)) for (const item of node.items) weight += weigh(item);
    else if (isScalar(node)) {
      weight += node.source?.length ?? 0;
      const isBlock = node.type === Scalar.BLOCK_LITERAL || node.type === Scalar.BLOCK_FOLDED;
      keepsBlankLines ||= isBlock && /^.\d?\+/.test(text.slice(offset, offset + 3));
    }
    if (aliases > 0 && weight > MAX_EXPANDED)
      throw new YamlFault(offset, 'Its aliases expand past the size limit.');
    if (node.anchor) weights.set(node.anchor, weight);
    return weight;
  }

  weigh(document.contents);
  return { entangled: aliases > 0 || keepsBlankLines, looseAlias };
}

function refuseTwinKeys(map: YAMLMap): void {
  const keys = new Set<unknown>();
  for (const { key } of map.items) {
    if (!isScalar(key) || keys.size < keys.add(key.value).size) continue;
    throw new YamlFault(
      rangeOf(key)[0],
      `The key ${quoted(String(key.value))} comes twice. Remove one, or start a new task with "- ".`,
    );
  }
}
