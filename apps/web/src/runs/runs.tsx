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

export function RunState({ run: { running, phase, result, answers, counts, red } }: { run: Run }) {
  if (running) return <Badge tone="busy">Running</Badge>;
  if (red) return <Badge tone="bad">Check fails</Badge>;
  if (phase === 'done') return <Badge tone="good">{result ? RESULTS[result] : 'Done'}</Badge>;
  if ((phase === 'clarify' && !answers) || counts.blocked > 0) return <Badge tone="warn">Needs you</Badge>;
  if (counts.failed > 0) return <Badge tone="bad">Failed</Badge>;
  return <Badge>{phase === 'planned' ? 'Planned' : 'Stopped'}</Badge>;
}
