import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { TEXT, TINT, type Tone } from './tone.js';

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = 'plain', icon: Icon, title, children }: BadgeProps) {
  return (
    <span
      title={title}
      className={clsx(
        'inline-flex h-5 shrink-0 items-center gap-1 rounded-full border px-2 text-xs font-medium whitespace-nowrap',
        TEXT[tone],
        TINT[tone],
      )}
    >
      {Icon && <Icon size={12} className="-ml-0.5" />}
      {children}
    </span>
  );
}
