import { appendFileSync, mkdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { hasCode } from '@lemming/base/refusal.js';
import type { Config, Task } from '../schema.js';
import { hashOf, type Layout, READER, sharedEnds, type Snapshot } from './snapshot.js';

// The cache saves a new process from parsing YAML. It is a journal, so that a write costs only what it changed.
// Each line is `TO FROM CHECKSUM STEP`: the step that turns the snapshot with hash FROM into the one with hash TO.
// Any line may be missing or damaged, and then the file is parsed again.

/** Stands for the hash of the snapshot that holds nothing, so no journal of another reader leads to it. */
const ROOT = READER.padStart(40, '-');
const FIELD = ROOT.length + 1;
const NEWLINE = 10;

type Frame = Omit<Layout, 'sizes'>;

interface Step {
  readonly at: number;
  readonly remove: number;
  readonly tasks: readonly Task[];
  readonly sizes: readonly number[];
  readonly frame?: Frame | null;
  readonly context?: string;
  readonly config?: Config;
}

/** The snapshot of `bytes`, if the journal leads to it from nothing or from `known`. */
export function recall(file: string, bytes: Buffer, known?: Snapshot): Snapshot | undefined {
  const hash = hashOf(bytes);
  const lines = linesByTarget(quietly(() => readFileSync(file)) ?? Buffer.alloc(0));
  const steps: Step[] = [];
  let from = hash;
  while (from !== ROOT && from !== known?.hash) {
    const line = lines.get(from);
    lines.delete(from);
    const step = line?.subarray(3 * FIELD);
    if (!line || !step || field(line, 2) !== hashOf(`${from}${field(line, 1)}${hashOf(step)}`))
      return undefined;
    steps.push(JSON.parse(step.toString()) as Step);
    from = field(line, 1);
  }

  const base = from === ROOT ? undefined : known;
  let { context, config } = base?.roadmap ?? {};
  let frame: Frame | null | undefined = base?.layout;
  const tasks = [...(base?.roadmap.tasks ?? [])];
  const sizes = [...(base?.layout?.sizes ?? [])];
  for (const step of steps.reverse()) {
    tasks.splice(step.at, step.remove, ...step.tasks);
    sizes.splice(step.at, step.remove, ...step.sizes);
    ({ context = context, config = config, frame = frame } = step);
  }
  if (context === undefined || !config) return undefined;
  return {
    bytes,
    hash,
    roadmap: { context, tasks, config },
    layout: frame ? { ...frame, sizes } : undefined,
  };
}

/** Adds the step from `previous` to `next`, or starts the journal again where that is shorter to read. */
export function remember(file: string, next: Snapshot, previous?: Snapshot): void {
  quietly(() => {
    const size = statSync(file, { throwIfNoEntry: false })?.size ?? Infinity;
    if (previous?.layout && next.layout && size < 1.5 * next.bytes.length + 32_768) {
      return appendFileSync(file, line(next, previous));
    }
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(`${file}.new`, line(next), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  });
}

function line({ hash, roadmap, layout }: Snapshot, previous?: Snapshot): string {
  const old = previous?.roadmap.tasks ?? [];
  const { head, tail } = sharedEnds(
    old.length,
    roadmap.tasks.length,
    (before, after) =>
      old[before] === roadmap.tasks[after] && previous?.layout?.sizes[before] === layout?.sizes[after],
  );
  const frameOf = (of?: Layout) => (of ? { ...of, sizes: undefined } : null);
  const changed = <Value>(value: Value, before: unknown): Value | undefined =>
    previous && (value === before || JSON.stringify(value) === JSON.stringify(before)) ? undefined : value;
  const step = JSON.stringify({
    at: head,
    remove: old.length - head - tail,
    tasks: roadmap.tasks.slice(head, roadmap.tasks.length - tail),
    sizes: layout?.sizes.slice(head, roadmap.tasks.length - tail) ?? [],
    frame: changed(frameOf(layout), frameOf(previous?.layout)),
    context: changed(roadmap.context, previous?.roadmap.context),
    config: changed(roadmap.config, previous?.roadmap.config),
  } satisfies Step);
  const from = previous?.hash ?? ROOT;
  return `${hash} ${from} ${hashOf(`${hash}${from}${hashOf(step)}`)} ${step}\n`;
}

/** The first line that leads to each hash, since a later one may lead there from its own descendant. */
function linesByTarget(journal: Buffer): Map<string, Buffer> {
  const lines = new Map<string, Buffer>();
  for (let start = 0, end = journal.indexOf(NEWLINE); end >= 0; end = journal.indexOf(NEWLINE, start)) {
    const each = journal.subarray(start, end);
    if (!lines.has(field(each, 0))) lines.set(field(each, 0), each);
    start = end + 1;
  }
  return lines;
}

function field(of: Buffer, index: number): string {
  return of.toString('latin1', index * FIELD, (index + 1) * FIELD - 1);
}

/** A full disk or a read-only home costs only time. */
function quietly<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    if (hasCode(error)) return undefined;
    throw error;
  }
}
