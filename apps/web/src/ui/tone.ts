export type Tone = 'plain' | 'good' | 'bad' | 'warn' | 'busy' | 'violet';

export const TEXT: Record<Tone, string> = {
  plain: 'text-muted',
  good: 'text-good',
  bad: 'text-bad',
  warn: 'text-warn',
  busy: 'text-busy',
  violet: 'text-violet',
};

export const TINT: Record<Tone, string> = {
  plain: 'border-line bg-sunken',
  good: 'border-good/20 bg-good/7',
  bad: 'border-bad/20 bg-bad/6',
  warn: 'border-warn/25 bg-warn-fill/10',
  busy: 'border-busy/20 bg-busy/7',
  violet: 'border-violet/20 bg-violet/7',
};

/** For bars and charts, which need less contrast than text does. */
export const FILL: Record<Tone, string> = {
  plain: 'var(--edge)',
  good: 'var(--good-fill)',
  bad: 'var(--bad-fill)',
  warn: 'var(--warn-fill)',
  busy: 'var(--busy-fill)',
  violet: 'var(--violet-fill)',
};
