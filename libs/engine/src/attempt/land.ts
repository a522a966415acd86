import type { Ending } from '../jobs/halt.js';
import type { Attempt } from './attempt.js';
import { catchUp } from './check.js';
import { commitMessage } from './commit-message.js';

/**
 * The landing's step. The run's attempts take turns, and a change whose target has moved is checked again as
 * merged, so two changes that fail only together never both land.
 */
export function land(attempt: Attempt): Promise<Ending> {
  const { run, record, signal } = attempt;
  attempt.show('land');
  return run.landing(async (): Promise<Ending> => {
    for (;;) {
      const landing = await run.patiently(signal, async (hold) => {
        attempt.follow(await run.roadmap.read());
        signal.throwIfAborted();
        if (!run.workspace || !record.change) return { kind: 'landed', commit: undefined } as const;
        attempt.save({ step: 'land' });
        const tried = await run.workspace.land(record.change, {
          key: record.id,
          message: commitMessage(attempt.current, record),
        });
        return tried.kind === 'held' ? hold(tried.reason) : tried;
      });
      if (landing.kind === 'landed') {
        run.landings++;
        record.landed_as = landing.commit;
        return { outcome: 'landed' };
      }
      const ending = await catchUp(attempt);
      if (ending) return ending;
    }
  });
}
