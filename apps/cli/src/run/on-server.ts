import { Refusal } from '@lemming/base/refusal.js';
import type { RunEvent } from '@lemming/engine/services.js';
import type { AttemptRecord } from '@lemming/engine/state/attempt-record.js';
import { namedEnv } from '../services.js';
import type { Call } from '../session.js';
import { follow } from './follow.js';
import type { Result, Watching, Work } from './request.js';

/** The server runs the loop, and this process only watches. Leaving does not stop it. */
export async function workOnServer(
  work: Work,
  { call, flags, observe, signal }: Watching & { call: Call },
): Promise<Result> {
  if (flags.sandbox || flags.image || flags.network || (work.kind !== 'resume' && work.options.in_place)) {
    throw new Refusal(
      'invalid',
      'A server chooses its own sandbox. Leave out --sandbox, --image, --network and --in-place.',
    );
  }
  const { run, since } = await start(call, work, namedEnv(flags, process.env));
  if (run) observe({ type: 'notice', text: `Run ID: ${run}` });

  let last: AttemptRecord | undefined;
  const watch = (event: RunEvent): void => {
    if (event.type === 'attempt-ended') last = event.attempt;
    observe(event);
  };
  const summary = await follow({ call, run, since, observe: watch, signal }).catch((error: unknown) => {
    if (!signal.aborted) throw error;
    throw new Refusal(
      'conflict',
      `The server is still running it. \`lemming ${run ? `--run ${run} ` : ''}stop\` stops it.`,
    );
  });
  if (!run) return { summary, ok: summary?.run.end === 'finished' };

  const side = await call('getRun', { id: run });
  const ok =
    (side.phase === 'done' || side.phase === 'planned') &&
    !side.reason &&
    !(side.kind === 'auto' ? side.red : last?.red);
  return { summary, run: side, ok, message: side.kind === 'auto' ? undefined : last?.message };
}

async function start(
  call: Call,
  work: Work,
  named: Record<string, string>,
): Promise<{ run?: string; since: number }> {
  const env = Object.keys(named).length > 0 ? named : undefined;
  if (work.kind === 'loop') {
    // A loop that is under way can be joined, unless the caller wants it run in some other way.
    const asItIs = !env && Object.keys(work.options).length === 0;
    const current = asItIs ? await call('getLoop', {}) : undefined;
    const loop =
      current?.running && !current.stopping ? current : await call('startLoop', { ...work.options, env });
    return { since: loop.last?.started_at ?? 0 };
  }
  const { id } = await (work.kind === 'resume'
    ? call('resumeRun', { id: work.id, env })
    : call('createRun', { ...work.options, kind: work.kind, prompt: work.prompt, env }));
  return {
    run: id,
    since: work.kind === 'resume' ? ((await call('getLoop', { run: id })).last?.started_at ?? 0) : 0,
  };
}
