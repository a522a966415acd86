import type { Status } from '@lemming/roadmap/schema.js';
import { FILL } from '../ui/tone.js';
import { STATUSES } from './labels.js';

type Counts = Record<Status, number>;

/** Cancelled and superseded tasks are no longer work to be done. */
const COUNTED = ['completed', 'failed', 'blocked', 'in_progress', 'pending'] as const;
/** Up to this many tasks, each has a segment of its own. */
const SEGMENTS = 40;

export const taskCount = (counts: Counts) => COUNTED.reduce((sum, status) => sum + counts[status], 0);

export function progressText(counts: Counts): string {
  const total = taskCount(counts);
  return total
    ? `${counts.completed.toLocaleString('en')} of ${total.toLocaleString('en')} done`
    : 'No tasks';
}

export function ProgressBar({ counts }: { counts: Counts }) {
  const oneEach = taskCount(counts) <= SEGMENTS;
  const segments = COUNTED.filter((status) => counts[status] > 0).flatMap((status) =>
    Array.from({ length: oneEach ? counts[status] : 1 }, () => ({
      flexGrow: oneEach ? 1 : counts[status],
      background: FILL[STATUSES[status].tone],
    })),
  );
  return (
    <div aria-hidden className="flex h-1.5 gap-0.75 rounded-full empty:bg-line">
      {segments.map((style, index) => (
        <span key={index} style={style} className="min-w-1 rounded-full" />
      ))}
    </div>
  );
}
