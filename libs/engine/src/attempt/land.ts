import type { Task } from '@lemming/roadmap/schema.js';
import type { Ending } from '../jobs/halt.js';
import type { AttemptRecord } from '../state/attempt-record.js';
import type { Attempt } from './attempt.js';
import { catchUp } from './check.js';

const SUBJECT_LENGTH = 72;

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
        attempt.follow(await run.project.store.read());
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

export function subjectOf(text: string): string {
  const line = text.trim().split('\n', 1).join('').replace(/^#+ /, '').trim();
  if (line.length <= SUBJECT_LENGTH) return line || 'Untitled task';
  return `${line.slice(0, SUBJECT_LENGTH - 1).replace(/\s+\S*$|[\ud800-\udbff]$/, '')}…`;
}

function commitMessage({ id, description }: Task, { verdict, request }: AttemptRecord): string {
  const subject = subjectOf(description);
  const whole = description.trim();
  const body = (whole.startsWith(subject) ? whole.slice(subject.length).trim() : whole).slice(0, 4000);
  const waiver = verdict === 'waived' && request?.kind === 'complete' ? `Waived: ${request.waiver}` : '';
  const trailers = `Lemming-Task: ${id}\nLemming-Verdict: ${verdict}`;
  return [subject, body, waiver, trailers].filter(Boolean).join('\n\n').replaceAll('\0', '');
}
