import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { ViewLink } from '../address/view-link.js';

interface Tab {
  href: string;
  label: string;
  current: boolean;
  count?: number;
}

/** Each tab is a link, so it has an address of its own. */
export function Tabs({ label, tabs, children }: { label: string; tabs: Tab[]; children?: ReactNode }) {
  return (
    <div className="flex flex-wrap-reverse items-center justify-between gap-x-4 gap-y-2 border-b">
      <nav
        aria-label={label}
        className="-mb-px flex max-w-full gap-4 overflow-x-auto [scrollbar-width:none] sm:gap-5"
      >
        {tabs.map((tab) => (
          <ViewLink
            key={tab.label}
            href={tab.href}
            aria-current={tab.current ? 'page' : undefined}
            className={clsx(
              'flex h-10 shrink-0 items-center gap-1.5 border-b-2 font-medium -outline-offset-2',
              tab.current ? 'border-brand' : 'border-transparent text-muted hover:text-ink',
            )}
          >
            {tab.label}
            {tab.count ? (
              <span className="rounded-full bg-hover px-1.5 text-xs text-soft tabular-nums max-sm:hidden">
                {tab.count.toLocaleString('en')}
              </span>
            ) : null}
          </ViewLink>
        ))}
      </nav>
      {children}
    </div>
  );
}
