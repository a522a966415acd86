import { rmSync } from 'node:fs';
import { readText, writeDurably } from '@lemming/base/files.js';
import type { Roadmap, Task } from '@lemming/roadmap/schema.js';
import { addProgress, deleteProgress, editProgress } from '@lemming/roadmap/transitions.js';
import { guardOther } from '../access.js';
import { changeTask, readTask } from '../change-task.js';
import { notes as contracts } from '../contracts/notes.js';
import { type Call, implement } from '../handler.js';
import { assertUnchanged } from '../seen.js';

const notesOf = ({ id, progress }: Task) => ({ id, progress });

async function changeNote(
  call: Call,
  { id, index, seen }: { id: string; index: number; seen?: string },
  change: (roadmap: Roadmap, id: string) => Roadmap,
) {
  const changed = await changeTask(call, id, (roadmap, task) => {
    assertUnchanged(`task ${task.id}`, { note: task.progress[index] }, { note: seen });
    return change(roadmap, task.id);
  });
  return notesOf(changed);
}

/** Imported late, because it builds the schemas of attempt records, which a note has no use for. */
async function briefFiles({ project }: Call): Promise<(id: string) => string> {
  const { taskFiles } = await import('@lemming/engine/state/task-files.js');
  return (id) => taskFiles(project, id).brief;
}

export const operation = implement<'notes'>(contracts, {
  listProgress: async ({ id }, call) => notesOf(await readTask(call, id)),

  async addProgress({ id, text }, call) {
    const { attempt } = call;
    if (attempt?.taskId && (await readTask(call, id)).id === attempt.taskId) {
      await attempt.note(text);
      return { id: attempt.taskId, text };
    }
    const noted = await changeTask(call, id, (roadmap, task) => {
      guardOther(attempt, task, ['pending', 'failed', 'blocked', 'superseded']);
      return addProgress(roadmap, task.id, text);
    });
    return { id: noted.id, text };
  },

  editProgress: (input, call) =>
    changeNote(call, input, (roadmap, id) => editProgress(roadmap, id, input.index, input.text)),

  deleteProgress: (input, call) =>
    changeNote(call, input, (roadmap, id) => deleteProgress(roadmap, id, input.index)),

  async getBrief(input, call) {
    const { id } = await readTask(call, input.id);
    return { id, text: readText((await briefFiles(call))(id)) ?? '' };
  },

  async setBrief({ id, text, seen }, call) {
    const fileOf = await briefFiles(call);
    // Under the roadmap's lock, which also shuts out an attempt that is no longer the current one.
    const briefed = await changeTask(call, id, (roadmap, task) => {
      guardOther(call.attempt, task);
      const brief = readText(fileOf(task.id)) ?? '';
      if (brief === text) return roadmap;
      assertUnchanged(`task ${task.id}`, { brief }, { brief: seen });
      if (text) writeDurably(fileOf(task.id), text);
      else rmSync(fileOf(task.id), { force: true });
      return roadmap;
    });
    return { id: briefed.id, text };
  },
});
