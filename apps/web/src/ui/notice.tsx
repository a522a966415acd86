import { clsx } from 'clsx';
import { CircleAlert, Info, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Message } from './message.js';
import { TEXT, TINT, type Tone } from './tone.js';

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone = 'plain', icon, title, action, children }: NoticeProps) {
  const Icon = icon ?? (tone === 'bad' || tone === 'warn' ? CircleAlert : Info);
  return (
    <div
      role={tone === 'bad' ? 'alert' : undefined}
      className={clsx(
        'flex flex-wrap items-center justify-end gap-x-3 gap-y-2 rounded-lg border px-3 py-2.5',
        TINT[tone],
      )}
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2.5">
        <Icon size={16} className={clsx('mt-0.5 shrink-0', TEXT[tone])} />
        <div className="min-w-0 flex-1 space-y-0.5 wrap-anywhere">
          {title && <p className="font-medium">{title}</p>}
          {children && (
            <div className="text-soft">
              {typeof children === 'string' ? <Message text={children} /> : children}
            </div>
          )}
        </div>
      </div>
      {action}
    </div>
  );
}
