import { isMap, isSeq } from 'yaml';
import * as z from 'zod';
import { quoted } from '../faults.js';
import { OLD_KEYS } from '../keys.js';
import { configSchema, type Roadmap, type Task } from '../schema.js';
import { typedFileSchema, typedTaskSchema } from '../typed-forms.js';
import { pairOf, rangeOf, YamlFault } from './parse.js';

/** A task whose id is empty where the file gives none, or undefined for a blank entry. */
export type Entry = Task | undefined;

const frameSchema = typedFileSchema(z.unknown());
/** Compiling a schema takes longer than reading a few tasks with it. */
const PARSING = { jitless: true, reportInput: true };

/** Reads the top level. `node` is the YAML that `value` came from, to point at faults. */
export function readFrame(value: unknown, node: unknown): Omit<Roadmap, 'tasks'> & { entries: unknown[] } {
  const { context, tasks = [], config = {}, ...old } = checked(frameSchema, value ?? {}, node, 'The file');
  return {
    context: [context, old[OLD_KEYS.context]].filter(Boolean).join('\n\n'),
    config: configSchema.parse(
      Object.fromEntries(Object.entries(config).filter(([, each]) => each !== undefined)),
      PARSING,
    ),
    entries: tasks,
  };
}

export function readEntry(value: unknown, node: unknown): Entry {
  if (value === null || (typeof value === 'string' && !value.trim())) return undefined;
  const typed = typeof value === 'string' ? { description: value } : value;
  const { [OLD_KEYS.progress]: older = [], ...fields } = checked(typedTaskSchema, typed, node, 'A task');
  const { id = '', description, status = 'pending', attempts = 0, progress = [], ...rest } = fields;
  if (description === undefined) {
    throw new YamlFault(
      rangeOf(node)[0],
      'A task has no description. Add "description:", or quote a text that holds ": ".',
    );
  }
  return { id, description, status, attempts, progress: [...progress, ...older], ...rest };
}

/** The deepest node on a path that exists. For a key of a mapping this is the key, whose line people look for. */
export function nodeAt(node: unknown, path: readonly PropertyKey[]): unknown {
  const [step, ...rest] = path;
  const pair = isMap(node) && typeof step === 'string' ? pairOf(node, step) : undefined;
  if (pair) return rest.length > 0 ? nodeAt(pair.value, rest) : pair.key;
  return isSeq(node) && typeof step === 'number' ? nodeAt(node.items[step], rest) : node;
}

function checked<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  node: unknown,
  whole: string,
): z.output<Schema> {
  const result = schema.safeParse(value, PARSING);
  if (result.success) return result.data;
  const { path = [], message = '', input } = result.error.issues[0] ?? {};
  const subject = path.findLast((step) => typeof step === 'string') ?? whole;
  const found = typeof input === 'string' ? `, but found ${quoted(input)}` : '';
  throw new YamlFault(rangeOf(nodeAt(node, path))[0], `${subject}: ${message}${found}.`);
}
