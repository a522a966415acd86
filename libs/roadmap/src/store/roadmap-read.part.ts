import { isUtf8 } from 'node:buffer';
import { setImmediate as yieldTurn } from 'node:timers/promises';
import { isMap, isSeq } from 'yaml';
import { messageOf, Refusal } from '@lemming/base/refusal.js';
import { findFault } from '../faults.js';
import type { Roadmap, Task } from '../schema.js';
import { pairOf, type Parsed, parseYaml, rangeOf, YamlFault } from '../yaml/parse.js';
import { cut, findSections, plainText, type Sections } from '../yaml/sections.js';
import { type Entry, nodeAt, readEntry, readFrame } from '../yaml/values.js';
import { derivedId, hashOf, type Layout, MAX_TASKS, sharedEnds, type Snapshot } from './snapshot.js';

const TURN_MS = 10;

interface Reading extends Omit<Roadmap, 'tasks'> {
  readonly entries: readonly Entry[];
  readonly entangled: boolean;
  /** The line of one field of an entry. */
  lineOf(entry: number, field: string): number;
}

class LineFault extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

/** Reads a file's bytes. Tasks whose lines are as they were in `known` are taken from there. */
export async function parseRoadmap(file: string, bytes: Buffer, known?: Snapshot): Promise<Snapshot> {
  try {
    refuseOtherEncodings(bytes);
    const sections = findSections(bytes);
    refuseTooMany(sections?.sizes.length ?? 0);
    const reading = (sections && (await readInPieces(bytes, sections, known))) ?? readWhole(bytes);
    const { context, config, entries, entangled } = reading;
    refuseTooMany(entries.length);
    const { tasks, unnamed } = withIds(entries.filter((entry) => entry !== undefined));
    const fault = findFault(tasks);
    if (fault) {
      const places = entries.flatMap((entry, index) => (entry ? index : []));
      throw new LineFault(reading.lineOf(places[fault.index] ?? 0, fault.field), fault.message);
    }
    const spans = sections && taskSpans(sections, entries);
    const layout = spans && { ...spans, unnamed, entangled };
    return { bytes, hash: hashOf(bytes), roadmap: { context, tasks, config }, layout };
  } catch (cause) {
    if (!(cause instanceof LineFault)) throw cause;
    throw new Refusal('broken-roadmap', `${file}, line ${cause.line}: ${cause.message}`, { cause });
  }
}

/** One task at a time, so that a long file does not hold up the process. Gives up on an entangled file. */
async function readInPieces(
  bytes: Buffer,
  sections: Sections,
  known?: Snapshot,
): Promise<Reading | undefined> {
  const { head, entries: pieces, tail } = cut(bytes, sections);
  const linesBefore = (piece: Buffer): number =>
    countLines(bytes.toString('latin1', 0, piece.byteOffset - bytes.byteOffset));
  const unchanged = unchangedTasks(pieces, known);
  const entries: Entry[] = [];
  let turnEnds = performance.now() + TURN_MS;
  for (const piece of pieces) {
    const read = (parsed: Parsed) =>
      parsed.entangled ? false : readEntry(valueOf(parsed, 0), nodeAt(parsed.document.contents, [0]));
    const entry = unchanged[entries.length] ?? within(plainText(piece), read, () => linesBefore(piece));
    if (entry === false) return undefined;
    entries.push(entry);
    if (performance.now() < turnEnds) continue;
    await yieldTurn();
    turnEnds = performance.now() + TURN_MS;
  }
  const headLines = countLines(plainText(head));
  const frame = within(
    plainText(Buffer.concat([head, tail])),
    (parsed) => !parsed.entangled && readFrame(valueOf(parsed), parsed.document.contents),
    (line) => (line > headLines ? linesBefore(tail) - headLines : 0),
  );
  if (!frame || frame.entries.length > 0) return undefined;
  const lineOf = (entry: number, field: string): number => {
    const piece = pieces[entry] ?? tail;
    const text = plainText(piece);
    return (
      linesBefore(piece) + lineAt(text, rangeOf(nodeAt(parseYaml(text).document.contents, [0, field]))[0])
    );
  };
  return { ...frame, entries, entangled: sections.deepComment, lineOf };
}

function readWhole(bytes: Buffer): Reading {
  const text = plainText(bytes);
  const read = (parsed: Parsed): Reading => {
    if (parsed.looseAlias) throw parsed.looseAlias;
    const root = parsed.document.contents;
    const list = isMap(root) ? pairOf(root, 'tasks')?.value : undefined;
    const nodeOf = (index: number): unknown => (isSeq(list) ? list.items[index] : list);
    const frame = readFrame(valueOf(parsed), root);
    return {
      ...frame,
      entries: frame.entries.map((value, index) => readEntry(value, nodeOf(index))),
      entangled: true,
      lineOf: (entry, field) => lineAt(text, rangeOf(nodeAt(nodeOf(entry), [field]))[0]),
    };
  };
  return within(text, read);
}

/** Parses and reads a text. `linesLeftOut` tells how many lines of the file are missing above a line of the text. */
function within<Result>(
  text: string,
  read: (parsed: Parsed) => Result,
  linesLeftOut?: (line: number) => number,
): Result {
  try {
    return read(parseYaml(text));
  } catch (error) {
    if (!(error instanceof YamlFault)) throw error;
    const line = lineAt(text, error.offset);
    throw new LineFault(line + (linesLeftOut?.(line) ?? 0), error.message);
  }
}

/** The document's value, or that of one entry of it. The parser has limited aliases already. */
function valueOf({ document }: Parsed, entry?: number): unknown {
  try {
    const value: unknown = document.toJS({ maxAliasCount: -1 });
    return entry !== undefined && Array.isArray(value) ? value[entry] : value;
  } catch (error) {
    throw new YamlFault(0, `${messageOf(error)}.`);
  }
}

/** For each piece, the task that `known` read from the same lines, if any. */
function unchangedTasks(pieces: readonly Buffer[], known?: Snapshot): Entry[] {
  if (!known?.layout || known.layout.entangled) return [];
  const old = cut(known.bytes, known.layout).entries;
  const same = (before: number, after: number): boolean =>
    pieces[after]?.equals(old[before] ?? known.bytes) === true;
  const { head, tail } = sharedEnds(old.length, pieces.length, same);
  const between = new Map(
    old.slice(head, old.length - tail).map((piece, at) => [piece.toString('latin1'), head + at]),
  );
  const unnamed = new Set(known.layout.unnamed);
  return pieces.map((piece, at) => {
    const shifted = at >= pieces.length - tail ? at + old.length - pieces.length : undefined;
    const task =
      known.roadmap.tasks[at < head ? at : (shifted ?? between.get(piece.toString('latin1')) ?? -1)];
    return task && unnamed.has(task.id) ? { ...task, id: '' } : task;
  });
}

function withIds(entries: readonly Task[]): { tasks: Task[]; unnamed: string[] } {
  const taken = new Set(entries.map(({ id }) => id));
  const twins = new Map<string, number>();
  const unnamed: string[] = [];
  const tasks = entries.map((task) => {
    if (task.id) return task;
    let twin = twins.get(task.description) ?? 0;
    while (taken.has(derivedId(task.description, twin))) twin += 1;
    const id = derivedId(task.description, twin);
    twins.set(task.description, twin + 1);
    taken.add(id);
    unnamed.push(id);
    return { ...task, id };
  });
  return { tasks, unnamed };
}

/** A blank entry counts as lines of the task above it. */
function taskSpans(
  sections: Sections,
  entries: readonly Entry[],
): Pick<Layout, 'start' | 'sizes' | 'indent'> | undefined {
  if (sections.sizes.length !== entries.length || (entries.length > 0 && !entries[0])) return undefined;
  const sizes: number[] = [];
  for (const [index, size] of sections.sizes.entries())
    sizes.push(entries[index] ? size : size + (sizes.pop() ?? 0));
  return { start: sections.start, sizes, indent: sections.indent };
}

function refuseOtherEncodings(bytes: Buffer): void {
  if (isUtf8(bytes) && !bytes.includes(0)) return;
  const text = bytes.toString();
  const offset = Math.min(
    ...['\0', '\uFFFD'].map((mark) => text.indexOf(mark)).filter((index) => index >= 0),
  );
  throw new LineFault(lineAt(text, offset), 'This is not UTF-8 text. Save the file as UTF-8.');
}

function refuseTooMany(tasks: number): void {
  if (tasks > MAX_TASKS)
    throw new LineFault(1, `It has more tasks than the limit of ${MAX_TASKS}. Move finished ones out.`);
}

function lineAt(text: string, offset: number): number {
  return countLines(text.slice(0, Math.min(offset, text.length - 1))) + 1;
}

function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) lines += 1;
  return lines;
}
