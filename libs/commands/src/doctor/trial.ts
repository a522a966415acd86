import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { Refusal } from '@lemming/base/refusal.js';
import { createExec, runExec } from '@lemming/engine/runs/exec.js';
import { cleanupRun } from '@lemming/engine/runs/side-runs.js';
import type { Services } from '@lemming/engine/services.js';
import { locateProject } from '@lemming/roadmap/locate.js';

const PROMPT = 'This is a connection test. Change no files, and reply with the word OK.';
/** Also ends a wait for a usage limit, which a run would sit out. */
const LIMIT_MS = 120_000;

/** Takes a trivial task through the real engine, in an empty folder. Refuses with the reason if it does not succeed. */
export async function trial(
  services: Services,
  choice: { runner?: string; model?: string },
  signal: AbortSignal,
): Promise<void> {
  const { home } = services.operator;
  const cwd = join(home, 'doctor');
  mkdirSync(cwd, { recursive: true });
  const project = locateProject({ cwd, home });
  const options = { ...choice, retries: 1, check: 'off', uncommitted: true };
  const { id } = await createExec(project, { prompt: PROMPT, options });

  const over = new AbortController();
  const timer = setTimeout(() => over.abort(), LIMIT_MS);
  let reason: string | undefined;
  const observe: Services['observe'] = (event) => {
    if (event.type !== 'attempt-ended' || event.attempt.outcome === 'landed') return;
    reason ??= event.attempt.reason;
    over.abort();
  };
  try {
    const result = await runExec(
      project,
      id,
      { ...services, observe },
      AbortSignal.any([signal, over.signal]),
    );
    if (result.ok) return;
    throw new Refusal(
      'unavailable',
      reason ?? result.summary.run.reason ?? 'A trial task did not end in two minutes.',
    );
  } finally {
    clearTimeout(timer);
    await cleanupRun(project, id, { branches: false });
  }
}
