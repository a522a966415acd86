import { revertTask, taskDiff } from '@lemming/engine/review/changes.js';
import { previewPrompt } from '@lemming/engine/review/prompt-preview.js';
import { buildReport } from '@lemming/engine/review/report.js';
import { readTask } from '../change-task.js';
import { review as contracts } from '../contracts/review.js';
import { implement } from '../handler.js';

export const operation = implement<'review'>(contracts, {
  getPrompt: async ({ id }, call) => ({
    text: await previewPrompt(call.project, await call.place.operator(), await readTask(call, id)),
  }),

  getDiff: async ({ id }, call) => taskDiff(call.project, await readTask(call, id)),

  async revertTask({ id }, call) {
    const task = await readTask(call, id);
    return { id: task.id, ...(await revertTask(call.project, task)) };
  },

  getReport: (_, { project }) => buildReport(project),
});
