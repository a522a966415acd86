import type { Roadmap, Task } from '../schema.js';
import { appendNotes } from '../yaml/append-notes.js';
import { type Fields, printEntry } from '../yaml/print.js';
import { cut, findSections, plainText, TASKS_KEY } from '../yaml/sections.js';
import { derivedId, hashOf, type Layout, sharedEnds, type Snapshot } from './snapshot.js';

type Encode = (text: string) => Buffer;

const NOTHING = Buffer.alloc(0);

/** The file with only the lines changed in which `next` differs from it, or undefined if its layout forbids that. */
export async function splice(
  { bytes, roadmap }: Snapshot,
  layout: Layout,
  next: Roadmap,
): Promise<Snapshot | undefined> {
  const pinned = idsToPin(layout, next.tasks);
  const old = roadmap.tasks;
  const endsCleanly = bytes.at(-1) === 10;
  const { head: above, tail: below } = sharedEnds(old.length, next.tasks.length, (before, after) => {
    const task = old[before];
    return (
      task === next.tasks[after] && !pinned.has(task?.id ?? '') && (endsCleanly || before < old.length - 1)
    );
  });
  const sum = (sizes: readonly number[]): number => sizes.reduce((total, size) => total + size, 0);
  const from = layout.start + sum(layout.sizes.slice(0, above));
  const oldSizes = layout.sizes.slice(above, old.length - below);
  const to = from + sum(oldSizes);
  const end = to + sum(layout.sizes.slice(old.length - below));

  const oldPieces = cut(bytes, { start: from, sizes: oldSizes }).entries;
  const written = new Map(
    old
      .slice(above, old.length - below)
      .map((task, index) => [task.id, { task, piece: oldPieces[index] ?? NOTHING }]),
  );
  const tasks = next.tasks.slice(above, next.tasks.length - below);
  const unnamed = new Set(layout.unnamed);
  const style = styleOf(bytes);

  const staying = new Set(tasks.map(({ id }) => id));
  const orphans = orphanedComments(written, staying);
  const pieces: Buffer[] = [];
  for (const task of tasks) {
    const before = written.get(task.id);
    let fields = before ? changedFields(before.task, task) : {};
    if ((pinned.has(task.id) || Object.keys(fields).length > 0) && unnamed.delete(task.id))
      fields = { ...fields, id: task.id };
    const piece = before
      ? await editPiece(before, fields, layout.indent, style)
      : style(printEntry(task, layout.indent));
    if (!piece) return undefined;
    const comments = orphans.get(task.id);
    pieces.push(comments ? Buffer.concat([comments, piece]) : piece);
  }
  for (const id of written.keys()) if (!staying.has(id)) unnamed.delete(id);

  const sizes = [
    ...layout.sizes.slice(0, above),
    ...pieces.map(({ length }) => length),
    ...layout.sizes.slice(old.length - below),
  ];
  const lastComments = orphans.get(undefined) ?? NOTHING;
  if (below > 0) sizes[sizes.length - below] = (sizes.at(-below) ?? 0) + lastComments.length;
  const frame = await spliceFrame(bytes.subarray(0, layout.start), bytes.subarray(end), roadmap, next, style);
  if (!frame) return undefined;
  const { head, tail } = frame;
  const result = Buffer.concat([
    head,
    bytes.subarray(layout.start, from),
    ...pieces,
    lastComments,
    bytes.subarray(to, end),
    tail,
  ]);
  return {
    bytes: result,
    hash: hashOf(result),
    roadmap: next,
    layout: { ...layout, start: head.length, sizes, unnamed: [...unnamed] },
  };
}

/** The keys whose values differ, each with its value in `after`. */
export function changedFields<Of extends Fields>(before: Of, after: Of): Fields {
  if (before === after) return {};
  const keys = Object.keys({ ...after, ...before });
  const differs = (key: string): boolean =>
    before[key] !== after[key] && JSON.stringify(before[key]) !== JSON.stringify(after[key]);
  return Object.fromEntries(keys.filter(differs).map((key) => [key, after[key]]));
}

async function editPiece(
  { task, piece }: { task: Task; piece: Buffer },
  fields: Fields,
  indent: number,
  style: Encode,
): Promise<Buffer | undefined> {
  if (Object.keys(fields).length === 0) return piece.at(-1) === 10 ? piece : style(textOf(piece));
  const text =
    appendNotes(textOf(piece), indent, task.progress, fields) ??
    (await import('./roadmap-edit.part.js')).tryEditEntry(textOf(piece), indent, fields);
  return text === undefined ? undefined : style(text);
}

async function spliceFrame(oldHead: Buffer, oldTail: Buffer, old: Roadmap, next: Roadmap, style: Encode) {
  const context = old.context === next.context ? undefined : next.context;
  const settings = changedFields(old.config, next.config);
  const isEmpty = next.tasks.length === 0;
  const turnsEmptyOrNot = isEmpty !== (old.tasks.length === 0);
  if (context === undefined && Object.keys(settings).length === 0 && !turnsEmptyOrNot)
    return { head: oldHead, tail: oldTail };

  const { tryEditFrame } = await import('./roadmap-edit.part.js');
  const edited = tryEditFrame(textOf(oldHead) + textOf(oldTail), context, settings);
  if (edited === undefined) return undefined;
  const frame = Buffer.concat([
    bomOf(oldHead),
    style(turnsEmptyOrNot ? edited.replace(TASKS_KEY, isEmpty ? '$<key> []' : '$<key>') : edited),
  ]);
  const sections = findSections(frame);
  return sections && cut(frame, sections);
}

/** The comments above deleted tasks, by the task that they now stand above; under undefined, those below all. */
function orphanedComments(written: ReadonlyMap<string, { piece: Buffer }>, staying: ReadonlySet<string>) {
  const orphans = new Map<string | undefined, Buffer>();
  let waiting: Buffer[] = [];
  const settle = (id?: string): void => {
    if (waiting.length > 0) orphans.set(id, Buffer.concat(waiting));
    waiting = [];
  };
  for (const [id, { piece }] of written) {
    const comments = staying.has(id)
      ? undefined
      : (/^(?:[ \t]*(?:#[^\n]*|\r)?\n)*/.exec(piece.toString('latin1'))?.[0] ?? '');
    if (comments === undefined) settle(id);
    else if (comments.includes('#')) waiting.push(piece.subarray(0, comments.length));
  }
  settle();
  return orphans;
}

/** Made-up ids that must now be written, because another task names them or they depend on a twin. */
function idsToPin({ unnamed }: Layout, tasks: readonly Task[]): ReadonlySet<string> {
  if (unnamed.length === 0) return new Set();
  const madeUp = new Set(unnamed);
  const named = new Set(tasks.flatMap(({ needs = [], parent = [] }) => [needs, parent].flat()));
  const fragile = ({ id, description }: Task): boolean => named.has(id) || id !== derivedId(description, 0);
  return new Set(tasks.filter((task) => madeUp.has(task.id) && fragile(task)).map(({ id }) => id));
}

/** Turns text into bytes with the line ending of a file's first line. */
export function styleOf(file: Buffer): Encode {
  const crlf = file[file.indexOf(10) - 1] === 13;
  return (text) => Buffer.from(crlf ? text.replaceAll('\n', '\r\n') : text);
}

export function bomOf(file: Buffer): Buffer {
  return file.subarray(0, file.toString('utf8', 0, 3) === '\uFEFF' ? 3 : 0);
}

function textOf(piece: Buffer): string {
  const text = plainText(piece);
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}
