import { loadOperator } from '@lemming/base/operator.js';
import { resolveRunner } from '@lemming/runners/resolve.js';
import type { RunnerRequest } from '@lemming/runners/runner.js';
import { scratch } from './scratch.js';

export const JOB_TOKEN = 'job-token-0123456789';

/** An operator who has only these variables, and empty home folders. */
export function operatorWith(env: Record<string, string | undefined>) {
  const agents = 'aider,claude,codex,gemini,opencode';
  return loadOperator(
    {},
    { LEMMING_HOME: scratch(), HOME: scratch(), PATH: scratch(), LEMMING_AGENTS: agents, ...env },
  );
}

export async function planOf(
  command: string,
  fields: Partial<RunnerRequest> & Pick<RunnerRequest, 'operator'>,
  signal = new AbortController().signal,
) {
  const request = {
    command,
    prompt: 'Do it.',
    args: [],
    yolo: true,
    defaults: true,
    token: JOB_TOKEN,
    timeLimitSeconds: 0,
    project: { folder: '/project', sharedDir: '/shared' },
    ...fields,
  };
  const runner = await resolveRunner(command, request.operator, {
    folder: request.project.folder,
    model: request.model,
  });
  return runner.plan(request, signal);
}
