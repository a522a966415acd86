import { isRefusal, Refusal } from '@lemming/base/refusal.js';
import { findFault } from '../faults.js';
import { isOpen } from '../graph.js';
import type { Roadmap, Task } from '../schema.js';
import { plainText } from '../yaml/sections.js';
import { MAX_FILE_BYTES, MAX_TASKS, type Snapshot } from './snapshot.js';
import { bomOf, changedFields, splice, styleOf } from './splice.js';

export { lockRoadmap } from './lock.js';
export { replaceRoadmap } from './replace.js';

type Parse = (bytes: Buffer) => Promise<Snapshot>;

/** The file that says `next`, changed as little as its layout allows; `before` itself if it says so already. */
export async function rewrite(before: Snapshot, next: Roadmap, parse: Parse): Promise<Snapshot> {
  if (same(before.roadmap, next)) return before;
  const fault = keepsStructure(before.roadmap.tasks, next.tasks) ? undefined : findFault(next.tasks);
  if (fault) throw new Refusal('invalid', fault.message);

  const relaid = async (how: 'withTaskList' | 'normalise'): Promise<Snapshot | undefined> => {
    const text = (await import('./roadmap-edit.part.js'))[how](plainText(before.bytes));
    if (text === undefined) return undefined;
    const snapshot = await parse(Buffer.concat([bomOf(before.bytes), styleOf(before.bytes)(text)]));
    return same(snapshot.roadmap, before.roadmap) ? snapshot : undefined;
  };
  const after =
    (await trySplice(before.layout ? before : await relaid('withTaskList'), next, parse)) ??
    (await trySplice(await relaid('normalise'), next, parse));
  if (!after) {
    throw new Refusal(
      'broken-roadmap',
      "The roadmap's layout cannot be edited safely. Write its tasks as a plain list.",
    );
  }
  if (after.bytes.length > MAX_FILE_BYTES || next.tasks.length > MAX_TASKS) {
    const limits = `${MAX_TASKS} tasks or ${MAX_FILE_BYTES / 2 ** 20} MB`;
    throw new Refusal(
      'too-large',
      `The roadmap would pass its limit of ${limits}. Run \`lemming delete --completed\`.`,
    );
  }
  return after;
}

async function trySplice(
  base: Snapshot | undefined,
  next: Roadmap,
  parse: Parse,
): Promise<Snapshot | undefined> {
  if (!base?.layout) return undefined;
  const after = await splice(base, base.layout, next);
  if (!after || !base.layout.entangled) return after;
  try {
    const reread = await parse(after.bytes);
    return same(reread.roadmap, next) ? { ...reread, roadmap: next } : undefined;
  } catch (error) {
    if (isRefusal(error, 'broken-roadmap')) return undefined;
    throw error;
  }
}

function same(a: Roadmap, b: Roadmap): boolean {
  const alike = (one: Task | Roadmap['config'], other?: typeof one): boolean =>
    one === other || (other !== undefined && Object.keys(changedFields(one, other)).length === 0);
  return (
    a.context === b.context &&
    a.tasks.length === b.tasks.length &&
    alike(a.config, b.config) &&
    a.tasks.every((task, index) => alike(task, b.tasks[index]))
  );
}

/** Whether nothing changed that could make a duplicate id, an unknown need or a cycle. */
function keepsStructure(before: readonly Task[], after: readonly Task[]): boolean {
  return (
    before.length === after.length &&
    after.every((task, index) => {
      const old = before[index];
      const status = task.status === old?.status || (old && isOpen(old) && task.status !== 'superseded');
      return task.id === old?.id && task.needs === old.needs && task.parent === old.parent && status;
    })
  );
}
