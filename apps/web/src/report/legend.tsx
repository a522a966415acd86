import { FILL, type Tone } from '../ui/tone.js';

export function Legend({
  entries,
  className,
}: {
  entries: { label: string; tone: Tone; count?: number }[];
  className: string;
}) {
  return (
    <ul aria-label="Legend" className={className}>
      {entries.map(({ label, tone, count }) => (
        <li key={label} className="flex items-center gap-2 text-soft">
          <span className="size-2.5 rounded-sm" style={{ background: FILL[tone] }} />
          {label}
          {count !== undefined && (
            <span className="ml-auto pl-4 font-medium text-ink tabular-nums">{count}</span>
          )}
        </li>
      ))}
    </ul>
  );
}
