import type { Output } from '@lemming/commands/catalog.js';
import { useScope } from '../address/address.js';
import { useRead } from '../data/calls.js';
import { Badge } from '../ui/badge.js';

export type Run = Output<'getRun'>;

/** The newest hundred. The roadmap page keeps them fresh. */
export const useRuns = () => useRead('listRuns', { project: useScope().project });

const RESULTS: Record<NonNullable<Run['result']>, string> = {
  merged: 'Merged',
  branch: 'On its branch',
  'pull-request': 'Pull request opened',
  'no-change': 'No change',
};

export const hasQuestions = ({ phase, answers }: Run) => phase === 'clarify' && !answers;
export const needsPerson = (run: Run) => hasQuestions(run) || run.counts.blocked > 0;

export function RunState({ run }: { run: Run }) {
  const { running, phase, result, counts, red } = run;
  if (running) return <Badge tone="busy">Running</Badge>;
  if (red) return <Badge tone="bad">Check fails</Badge>;
  if (phase === 'done') return <Badge tone="good">{result ? RESULTS[result] : 'Done'}</Badge>;
  if (needsPerson(run)) return <Badge tone="warn">Needs you</Badge>;
  if (counts.failed > 0) return <Badge tone="bad">Failed</Badge>;
  return <Badge>{phase === 'planned' ? 'Planned' : 'Stopped'}</Badge>;
}
