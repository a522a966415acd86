import { spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { text } from 'node:stream/consumers';
import * as z from 'zod';
import { parseJson } from '@lemming/runners/reading/json.js';
import type { Arm } from './arm.js';

const LEMMING = resolve(import.meta.dirname, '../../dist/lemming.cjs');

const resultSchema = z.object({
  ok: z.boolean(),
  loop: z.object({ usage: z.object({ input: z.number(), output: z.number() }) }),
});

/** The product as people run it: `lemming exec --runner local`, with its sandbox, check and landing. */
export const harness: Arm = async ({ prompt, folder, operator, model, steps, tokens }) => {
  const limits = { maxSteps: Math.ceil(steps / 2), maxTokens: tokens, tools: { web: false } };
  writeFileSync(join(folder, 'lema.config.json'), JSON.stringify(limits));
  const args = ['exec', '--runner', 'local', '--json', ...(model ? ['--model', model] : []), prompt];
  const child = spawn(process.execPath, [LEMMING, ...args], {
    cwd: folder,
    env: { ...operator.env, LEMMING_HOME: operator.home },
  });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)]);
  const result = parseJson(stdout, resultSchema);
  if (!result) throw new Error(`lemming exec did not reach the model:\n${stderr}`);
  return { saidDone: result.ok, tokens: result.loop.usage.input + result.loop.usage.output };
};
