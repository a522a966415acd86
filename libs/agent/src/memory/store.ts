import { createHash } from 'node:crypto';
import { rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { readText, writeDurably, writeJson } from '@lemming/base/files.js';
import { withLock } from '@lemming/base/lock.js';
import type { Operator } from '@lemming/base/operator.js';
import { readInside } from '@lemming/base/read-inside.js';
import { isRefusal } from '@lemming/base/refusal.js';
import { readLemaConfig } from '@lemming/runners/local/lema-config.js';
import { namesIn } from '@lemming/runners/local/names-in.js';
import { parseJson } from '@lemming/runners/reading/json.js';

/** Past this, the solutions that helped least make room, so that recall costs the same in a project's tenth year. */
export const MOST_SOLUTIONS = 200;

interface MemoryPlace {
  readonly folder: string;
  readonly sharedDir: string;
}

export interface MemoryScope {
  readonly project: MemoryPlace;
  readonly operator: Operator;
}

export const memorySchema = z.object({
  id: z.string(),
  /** A `solution` comes from a verified task, a `note` from a person, and `lema` from the project's .lema folder. */
  kind: z.enum(['solution', 'note', 'lema']),
  title: z.string(),
  /** Markdown. */
  body: z.string(),
  /** How many verified tasks had it in their prompt. */
  helped: z.int(),
  saved_at: z.number(),
  file: z.string(),
});

export type Memory = z.infer<typeof memorySchema>;
type Stored = Omit<Memory, 'helped'>;

/** Counts change often, so they stay out of the Markdown. `forgotten` hides lema's files, which are not ours to delete. */
const ledgerSchema = z.object({
  version: z.literal(1).default(1),
  helped: z.record(z.string(), z.int()).default({}),
  forgotten: z.array(z.string()).default([]),
});
type Ledger = z.infer<typeof ledgerSchema>;

const lemaMemorySchema = z.object({
  name: z.string(),
  description: z.string().default(''),
  body: z.string().default(''),
});

export const memoryFolder = (place: MemoryPlace): string => join(place.sharedDir, 'memory');
export const shortHash = (text: string): string =>
  createHash('sha256').update(text).digest('hex').slice(0, 10);

/** The most helpful first, then the newest. */
export function readMemories(place: MemoryPlace): Memory[] {
  const stored = [...ownMemories(place), ...lemaMemories(place)];
  if (stored.length === 0) return [];
  const { helped, forgotten } = readLedger(place);
  return stored
    .filter(({ id }) => !forgotten.includes(id))
    .map((memory) => ({ ...memory, helped: helped[memory.id] ?? 0 }))
    .sort((a, b) => b.helped - a.helped || b.saved_at - a.saved_at);
}

/** Entries with the same `identity` are one entry, and the newest text wins. Returns its id. */
export async function saveMemory(
  place: MemoryPlace,
  entry: { kind: 'solution' | 'note'; identity: string; title: string; body: string },
  helpers: readonly string[] = [],
): Promise<string> {
  const id = shortHash(entry.identity);
  await changeLedger(place, (ledger) => {
    writeDurably(join(memoryFolder(place), `${entry.kind}-${id}.md`), `# ${entry.title}\n\n${entry.body}\n`);
    const all = readMemories(place);
    for (const { id: helper, helped } of all)
      if (helpers.includes(helper)) ledger.helped[helper] = helped + 1;
    const others = all.filter((old) => old.kind === 'solution' && old.id !== id && !helpers.includes(old.id));
    const kept = all.filter((old) => old.kind === 'solution').length - others.length;
    for (const old of others.slice(MOST_SOLUTIONS - kept)) remove(old, ledger);
  });
  return id;
}

export function removeMemory(place: MemoryPlace, memory: Memory): Promise<void> {
  return changeLedger(place, (ledger) => remove(memory, ledger));
}

function remove(memory: Memory, ledger: Ledger): void {
  if (memory.kind === 'lema') ledger.forgotten.push(memory.id);
  else rmSync(memory.file, { force: true });
  delete ledger.helped[memory.id];
}

function changeLedger(place: MemoryPlace, change: (ledger: Ledger) => void): Promise<void> {
  return withLock(join(memoryFolder(place), '.lock'), () => {
    const ledger = readLedger(place);
    const before = JSON.stringify(ledger);
    change(ledger);
    if (JSON.stringify(ledger) !== before) writeJson(join(memoryFolder(place), 'ledger.json'), ledger);
  });
}

function readLedger(place: MemoryPlace): Ledger {
  return (
    parseJson(readText(join(memoryFolder(place), 'ledger.json')) ?? '', ledgerSchema) ??
    ledgerSchema.parse({})
  );
}

/** Any Markdown file in the folder is an entry, so people can write and edit them by hand. */
function ownMemories(place: MemoryPlace): Stored[] {
  return entriesIn(memoryFolder(place), /\.md$/i, (file, name) => {
    const [heading = '', ...lines] = (readText(file) ?? '').trim().split(/\r?\n/);
    if (heading === '') return undefined;
    return {
      id: name.replace(/^(solution|note)-/, '').slice(0, -'.md'.length),
      kind: name.startsWith('solution-') ? 'solution' : 'note',
      title: heading.replace(/^#+\s*/, ''),
      body: lines.join('\n').trim(),
    };
  });
}

function lemaMemories({ folder }: MemoryPlace): Stored[] {
  return entriesIn(resolve(folder, lemaFolder(folder), 'memory'), /\.json$/i, (file, name) => {
    const entry = parseJson(readInside(folder, file, 256 * 1024) ?? '', lemaMemorySchema);
    if (!entry) return undefined;
    const body = [...new Set([entry.description, entry.body])].filter((text) => text !== entry.name);
    return { id: `lema-${shortHash(name)}`, kind: 'lema', title: entry.name, body: body.join('\n\n').trim() };
  });
}

/** A broken lema.config.json is the local runner's to report. It must not stop the tasks of other runners. */
function lemaFolder(folder: string): string {
  try {
    return readLemaConfig(folder).stateDir;
  } catch (error) {
    if (isRefusal(error)) return '.lema';
    throw error;
  }
}

const parsed = new Map<string, Map<string, { stamp: string; entry?: Stored }>>();

/** Reads again only the files that changed since the last call. */
function entriesIn(
  folder: string,
  pattern: RegExp,
  parse: (file: string, name: string) => Omit<Stored, 'file' | 'saved_at'> | undefined,
): Stored[] {
  const known = parsed.get(folder);
  const current: NonNullable<typeof known> = new Map();
  for (const name of namesIn(folder).filter((each) => pattern.test(each))) {
    const file = join(folder, name);
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats?.isFile()) continue;
    const stamp = `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
    const old = known?.get(name);
    const fields = old?.stamp === stamp ? old.entry : parse(file, name);
    current.set(name, { stamp, entry: fields && { ...fields, file, saved_at: stats.mtimeMs / 1000 } });
  }
  if (current.size > 0) parsed.set(folder, current);
  else parsed.delete(folder);
  return [...current.values()].flatMap(({ entry }) => entry ?? []);
}
