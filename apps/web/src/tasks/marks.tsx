import { clsx } from 'clsx';
import type { Status, Verdict } from '@lemming/roadmap/schema.js';
import { Badge } from '../ui/badge.js';
import { TEXT } from '../ui/tone.js';
import { STATUSES, VERDICTS } from './labels.js';

export function StatusIcon({ status }: { status: Status }) {
  const { icon: Icon, label, tone } = STATUSES[status];
  return (
    <span title={label} className={clsx('shrink-0', TEXT[tone])}>
      <Icon size={16} className={clsx(status === 'in_progress' && 'animate-spin [animation-duration:2s]')} />
      <span className="sr-only">{label}:</span>
    </span>
  );
}

export function StatusBadge({ status }: { status: Status }) {
  const { icon, label, tone } = STATUSES[status];
  return (
    <Badge icon={icon} tone={tone}>
      {label}
    </Badge>
  );
}

export function VerdictBadge({ verdict }: { verdict?: Verdict }) {
  if (!verdict) return null;
  const { icon, label, tone, meaning } = VERDICTS[verdict];
  return (
    <Badge icon={icon} tone={tone} title={meaning}>
      {label}
    </Badge>
  );
}
