import { join } from 'node:path';
import type * as z from 'zod';
import { readJson, writeJson } from '@lemming/base/files.js';
import { Refusal } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import { despiteHalts } from '../jobs/halt.js';
import { ResultForm } from '../jobs/result-form.js';
import { runAgent } from '../jobs/run-agent.js';
import type { Stage } from '../jobs/stage.js';
import type { Run } from '../loop/run.js';

/** Runs `work` as a step of the run itself, with a log under `name`, as if that were a task's id. */
export async function withStage<T>(run: Run, name: string, work: (stage: Stage) => Promise<T>): Promise<T> {
  const readOnly = (): never => {
    throw new Refusal('forbidden', 'This agent only reads. Hand in its result with `lemming submit`.');
  };
  const journal = run.journal(name, name);
  run.showStep(name, { attempt: name, step: name, since: now() });
  try {
    return await work({
      run,
      journal,
      signal: run.signal,
      update: readOnly,
      note: readOnly,
      spend: (more, less) => run.spend(more, less),
      costLeft: () => run.costLeft(),
    });
  } finally {
    run.showStep(name, undefined);
    journal.close();
  }
}

/**
 * Asks an agent that may only read for a structured result, with one repair round. A valid result is stored
 * the moment it arrives, under `name`, so no resume pays for it again. Undefined if none was valid.
 */
export function askReader<T>(
  run: Run,
  ask: { name: string; title: string; prompt: string; schema: z.ZodType<T> },
): Promise<T | undefined> {
  const file = join(run.project.stateDir, `${ask.name}.result.json`);
  const form = new ResultForm(ask.schema, (value) => writeJson(file, value));
  form.value = readJson(file, ask.schema);
  return withStage(run, ask.name, async (stage) => {
    for (const repairing of [false, true]) {
      const complaint = repairing ? [`## Your first result was refused\n\n${form.problem}`] : [];
      const prompt = [ask.prompt, form.instructions, ...complaint].join('\n\n');
      await despiteHalts(async () => {
        if (form.value !== undefined) return;
        const choice = await run.runners.waitFor({}, run.signal);
        stage.journal.prompt(prompt);
        const commit = await run.workspace?.snapshot();
        const env = { LEMMING_STEP: ask.name };
        const { failure } = await runAgent(stage, {
          role: 'reader',
          title: ask.title,
          choice,
          prompt,
          commit,
          form,
          env,
        });
        if (failure?.reason && form.value === undefined) stage.journal.notice(failure.reason);
      });
    }
    return form.value;
  });
}
