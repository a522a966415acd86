import { isRefusal, messageOf } from '@lemming/base/refusal.js';
import { type Ending, Halt } from '../jobs/halt.js';
import { isDiskFull } from '../loop/disk.js';
import type { Choice } from '../loop/runner-pool.js';
import type { Attempt } from './attempt.js';
import { check } from './check.js';
import { land } from './land.js';
import { remember } from './remember.js';
import { replan } from './replan.js';
import { review } from './review.js';
import { settle } from './settle.js';
import { work } from './work.js';

/** The life of an attempt: agent, check, review hooks, land, roadmap hook. */
export async function conduct(attempt: Attempt, choice: Choice, releaseRunner: () => void): Promise<void> {
  let fault: { error: unknown } | undefined;
  const ending = await takeSteps(attempt, choice)
    .catch((error: unknown): Ending => {
      const cause: unknown = attempt.signal.aborted ? attempt.signal.reason : error;
      if (cause instanceof Halt) return cause;
      if (isDiskFull(cause)) return { outcome: 'crashed', reason: 'The disk was full.' };
      if (!isRefusal(cause)) fault = { error: cause };
      return { outcome: 'setup-problem', reason: messageOf(cause) };
    })
    .finally(releaseRunner);
  await settle(attempt, await unlessLanded(attempt, ending));
  if (fault) throw fault.error;
  await remember(attempt);
  if (attempt.record.step === 'replan') await replan(attempt);
}

async function takeSteps(attempt: Attempt, choice: Choice): Promise<Ending> {
  const landingsBefore = attempt.run.landings;
  attempt.enforceCaps();
  return (
    (attempt.record.offered ? undefined : await work(attempt, choice)) ??
    (await check(attempt, { targetMoved: attempt.run.landings !== landingsBefore })) ??
    (await review(attempt, choice)) ??
    (await land(attempt))
  );
}

/** A landing that threw may have happened all the same, and must not happen again under another attempt's key. */
async function unlessLanded({ run, record }: Attempt, ending: Ending): Promise<Ending> {
  if (record.step !== 'land' || ending.outcome === 'landed') return ending;
  const landed = await run.patiently(run.signal, () => run.workspace?.landed(record.id));
  if (!landed) return ending;
  record.landed_as = landed.commit;
  return { outcome: 'landed' };
}
