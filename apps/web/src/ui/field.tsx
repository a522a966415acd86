import { Field as Base } from '@base-ui/react/field';
import { Switch as BaseSwitch } from '@base-ui/react/switch';
import { clsx } from 'clsx';
import { ChevronDown, Search } from 'lucide-react';
import type { ComponentProps, KeyboardEvent, ReactNode } from 'react';

// Phones zoom in on a field whose text is smaller than 16 px.
const CONTROL =
  'w-full min-w-0 rounded-md border border-edge bg-surface px-2.5 outline-offset-[-1px] placeholder:text-muted pointer-coarse:placeholder:text-base disabled:opacity-60 pointer-coarse:text-[16px]';

/** Ties a label and a hint to the one control inside it. */
export function Field({ label, hint, children }: { label: string; hint?: ReactNode; children: ReactNode }) {
  return (
    <Base.Root className="flex min-w-0 flex-col gap-1.5">
      <Base.Label className="font-medium">{label}</Base.Label>
      {children}
      {hint && <Base.Description className="text-xs text-muted">{hint}</Base.Description>}
    </Base.Root>
  );
}

export function Input({ className, ...rest }: ComponentProps<'input'>) {
  return <Base.Control autoComplete="off" {...rest} className={clsx(CONTROL, 'h-8', className)} />;
}

export function SearchInput({ label, className, ...rest }: ComponentProps<'input'> & { label: string }) {
  return (
    <div className={clsx('relative', className)}>
      <Search size={14} className="pointer-events-none absolute top-2.25 left-2.5 text-muted" />
      <Input type="search" aria-label={label} placeholder={label} className="pl-8" {...rest} />
    </div>
  );
}

function submitOnModEnter(event: KeyboardEvent<HTMLTextAreaElement>) {
  if (event.key !== 'Enter' || !(event.metaKey || event.ctrlKey)) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}

/** Grows with its text. Ctrl+Enter or Cmd+Enter submits its form. */
export function TextArea({ className, value, ...rest }: ComponentProps<'textarea'> & { value: string }) {
  const style = clsx(CONTROL, 'block field-sizing-content max-h-[50dvh] resize-none py-1.25', className);
  return (
    <Base.Control
      value={value}
      render={<textarea onKeyDown={submitOnModEnter} className={style} {...rest} />}
    />
  );
}

interface SelectProps extends ComponentProps<'select'> {
  value: string;
  /** Labels by value. */
  options: Record<string, string>;
}

export function Select({ options, className, value, ...rest }: SelectProps) {
  return (
    <div className={clsx('relative', className)}>
      <Base.Control
        value={value}
        render={
          <select className={clsx(CONTROL, 'h-8 appearance-none truncate pr-7')} {...rest}>
            {Object.entries(options).map(([option, label]) => (
              <option key={option} value={option}>
                {label}
              </option>
            ))}
          </select>
        }
      />
      <ChevronDown size={14} className="pointer-events-none absolute top-2.25 right-2 text-muted" />
    </div>
  );
}

interface SwitchProps {
  checked: boolean;
  disabled?: boolean;
  onChange: (checked: boolean) => void;
  children: ReactNode;
}

export function Switch({ checked, disabled, onChange, children }: SwitchProps) {
  return (
    <label className="flex min-w-0 cursor-pointer items-center gap-2.5">
      <BaseSwitch.Root
        checked={checked}
        disabled={disabled}
        onCheckedChange={onChange}
        className="flex h-4.5 w-8 shrink-0 rounded-full bg-edge p-0.5 transition-colors data-checked:bg-ink data-disabled:opacity-50"
      >
        <BaseSwitch.Thumb className="size-3.5 rounded-full bg-surface shadow-xs transition-transform data-checked:translate-x-3.5" />
      </BaseSwitch.Root>
      {children}
    </label>
  );
}
