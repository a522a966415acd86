import { clsx } from 'clsx';
import { type ReactNode, useId } from 'react';

interface SectionProps {
  title: ReactNode;
  hint?: ReactNode;
  action?: ReactNode;
  className?: string;
  children: ReactNode;
}

export function Section({ title, hint, action, className, children }: SectionProps) {
  const id = useId();
  return (
    <section aria-labelledby={id} className={clsx('min-w-0 space-y-2.5', className)}>
      <div className="flex items-center justify-between gap-3">
        <div className="min-w-0">
          <h2 id={id} className="text-base font-semibold">
            {title}
          </h2>
          {hint && <p className="text-muted">{hint}</p>}
        </div>
        {action}
      </div>
      {children}
    </section>
  );
}

/** A bordered list with a rule between its items. */
export function Rows({ children }: { children: ReactNode }) {
  return <ul className="divide-y rounded-lg border">{children}</ul>;
}

export function Row({ className, children }: { className?: string; children: ReactNode }) {
  return <li className={clsx('flex min-h-11 items-center gap-3 px-3 py-2', className)}>{children}</li>;
}

/** Names and values. An entry without a value is left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="grid grid-cols-[5.5rem_minmax(0,1fr)] gap-x-3 gap-y-2">
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name} className="contents">
              <dt className="text-muted">{name}</dt>
              <dd className="wrap-anywhere">{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

/** A box for code or output, under a bar that says what it is. */
export function Panel({
  heading,
  className,
  children,
}: {
  heading: ReactNode;
  className?: string;
  children: ReactNode;
}) {
  return (
    <div className={clsx('min-w-0 overflow-clip rounded-lg border', className)}>
      <div className="flex min-h-10 flex-wrap items-center gap-x-2.5 gap-y-1 border-b bg-sunken px-3 py-1">
        {heading}
      </div>
      {children}
    </div>
  );
}
