import { Refusal } from '@lemming/base/refusal.js';
import { harmless, printJson, useStreams } from './output.js';
import type { Call } from './session.js';

const WINDOW = 1024 * 1024;
const POLL_MS = 250;

export async function printLog(
  call: Call,
  given: string | undefined,
  { follow = false, json = false },
): Promise<void> {
  const id = given ?? (await call('listTasks', { order: 'recent', limit: 1 })).items[0]?.id;
  if (id === undefined)
    throw new Refusal('not-found', 'There are no tasks, so there is no log. Add one with `lemming add`.');
  const none = new Refusal(
    'not-found',
    `Task ${id} has no log yet. It gets one when \`lemming run\` reaches it.`,
  );
  if (json) {
    const log = await call('getLog', { id, limit: 4 * WINDOW });
    if (log.size === 0) throw none;
    return printJson({ task_id: log.id, path: log.path, content: log.text, cut: log.start > 0 });
  }
  useStreams();
  for (let cursor = 0; ;) {
    // Asked first, so that nothing written between the two looks is missed.
    const moreToCome = follow && (await isUnfinished(call, id));
    const log = await call('getLog', { id, cursor, limit: WINDOW });
    if (log.size === 0 && !moreToCome) throw none;
    if (!(await write(harmless(log.text)))) return;
    if (log.end === cursor && !moreToCome) return;
    if (log.end === cursor) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    cursor = log.size < cursor ? 0 : log.end;
  }
}

/** A roadmap hook still writes to the log of a task that has ended. */
async function isUnfinished(call: Call, id: string): Promise<boolean> {
  const task = await call('getTask', { id });
  if (task.status === 'pending' || task.status === 'in_progress') return true;
  const { loop } = await call('getRoadmap', { tasks: 'none' });
  return loop.running && Boolean(loop.last?.active.some((attempt) => attempt.task === task.id));
}

/** Waits for the reader. False once it has left. */
function write(text: string): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));
}
