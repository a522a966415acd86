import { clsx } from 'clsx';
import type { Run } from './runs.js';

const PHASES: { label: string; covers: Run['phase'][] }[] = [
  { label: 'Plan', covers: ['plan', 'clarify'] },
  { label: 'Implement', covers: ['planned', 'implement'] },
  { label: 'Validate', covers: ['validate'] },
  { label: 'Review', covers: ['review'] },
  { label: 'Merge', covers: ['merge'] },
];

export function Phases({ run: { phase, running } }: { run: Run }) {
  const at = phase === 'done' ? PHASES.length : PHASES.findIndex(({ covers }) => covers.includes(phase));
  return (
    <ol aria-label="Phases" className="flex gap-1.5">
      {PHASES.map(({ label }, index) => (
        <li
          key={label}
          aria-current={index === at ? 'step' : undefined}
          className={clsx('flex-1 space-y-1.5 text-xs', index === at ? 'font-semibold' : 'text-muted')}
        >
          <div
            className={clsx(
              'h-1.5 rounded-full',
              index < at
                ? 'bg-good-fill'
                : index > at
                  ? 'bg-line'
                  : running
                    ? 'animate-pulse bg-busy'
                    : 'bg-muted',
            )}
          />
          <p>
            {label}
            {index < at && <span className="sr-only"> (done)</span>}
          </p>
        </li>
      ))}
    </ol>
  );
}
