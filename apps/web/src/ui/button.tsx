import { clsx } from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

const LOOKS = {
  primary: 'bg-ink text-surface shadow-xs hover:bg-soft',
  plain: 'border border-edge bg-raised shadow-xs hover:bg-hover',
  quiet: 'text-soft hover:bg-hover hover:text-ink',
  danger: 'bg-bad text-surface shadow-xs hover:opacity-90',
};
const SHAPE =
  'inline-flex h-8 shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition-colors disabled:pointer-events-none disabled:opacity-45';

export type Look = keyof typeof LOOKS;

/** For links that look like buttons. */
export const buttonClass = (look: Look = 'plain') => clsx(SHAPE, LOOKS[look], 'px-2.5');
export const iconButtonClass = clsx(SHAPE, LOOKS.quiet, 'w-8');

interface ButtonProps extends ComponentProps<'button'> {
  look?: Look;
  icon?: LucideIcon;
  busy?: boolean;
}

export function Button({ look, icon: Icon, busy, disabled, className, children, ...rest }: ButtonProps) {
  return (
    <button
      type="button"
      {...rest}
      disabled={disabled || busy}
      className={clsx(buttonClass(look), className)}
    >
      {busy ? <LoaderCircle size={14} className="animate-spin" /> : Icon && <Icon size={14} />}
      {children}
    </button>
  );
}

export function IconButton({
  icon: Icon,
  label,
  className,
  ...rest
}: ComponentProps<'button'> & { icon: LucideIcon; label: string }) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      {...rest}
      className={clsx(iconButtonClass, className)}
    >
      <Icon size={15} />
    </button>
  );
}
