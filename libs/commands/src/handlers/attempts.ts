import { existsSync } from 'node:fs';
import { readText } from '@lemming/base/files.js';
import { Refusal } from '@lemming/base/refusal.js';
import { readAttempts, taskFiles } from '@lemming/engine/state/task-files.js';

import { readTask } from '../change-task.js';
import { attempts as contracts } from '../contracts/attempts.js';
import { type Call, implement } from '../handler.js';
import { readLogWindow, readTranscriptWindow } from '../windows.js';

/** A run's planner, reviewer and last check keep their output under ids such as `_plan`, which are no tasks. */
async function ownerOf(call: Call, id: string): Promise<string> {
  return call.project.run && /^_(plan|validate|review-\d+)$/.test(id) ? id : (await readTask(call, id)).id;
}

async function attemptFiles(call: Call, { id, attempt }: { id: string; attempt: string }) {
  const owner = await ownerOf(call, id);
  const files = taskFiles(call.project, owner);
  if (!existsSync(files.record(attempt))) {
    throw new Refusal('not-found', `Task ${owner} has no such attempt. List its attempts for their ids.`);
  }
  return { prompt: files.prompt(attempt), transcript: files.transcript(attempt) };
}

export const operation = implement<'attempts'>(contracts, {
  listAttempts: async ({ id }, call) => ({
    items: readAttempts(call.project, await ownerOf(call, id)),
  }),

  getAttemptPrompt: async (input, call) => ({
    text: readText((await attemptFiles(call, input)).prompt) ?? '',
  }),

  getTranscript: async (input, call) =>
    readTranscriptWindow((await attemptFiles(call, input)).transcript, input),

  async getLog(input, call) {
    const id = await ownerOf(call, input.id);
    const path = taskFiles(call.project, id).log;
    return { id, path, ...(await readLogWindow(path, input)) };
  },
});
