import { clsx } from 'clsx';
import type { ReactNode } from 'react';
import { ViewLink } from '../address/view-link.js';

interface Tab {
  href: string;
  label: string;
  current: boolean;
  count?: number;
}

/** More tabs than this scroll, and keep their usual gap, so that a cut one shows that there are more. */
const FIT_A_PHONE = 6;

/** Sideways only: `scrollIntoView` would move the page too. */
function bringIntoView(tab: HTMLElement | null) {
  const row = tab?.parentElement;
  row?.scrollTo({ left: (tab?.offsetLeft ?? 0) - row.clientWidth / 2 });
}

/** Each tab is a link, so it has an address of its own. */
export function Tabs({ label, tabs, children }: { label: string; tabs: Tab[]; children?: ReactNode }) {
  return (
    <div className="items-center justify-between gap-4 lg:flex lg:shadow-rule">
      <nav
        aria-label={label}
        className={clsx(
          'flex gap-4 overflow-x-auto shadow-rule [scrollbar-width:none] sm:gap-5',
          tabs.length <= FIT_A_PHONE && 'max-[25rem]:gap-3',
        )}
      >
        {tabs.map((tab) => (
          <ViewLink
            key={tab.label}
            href={tab.href}
            ref={tab.current ? bringIntoView : undefined}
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
      {children && <div className="flex gap-2 max-lg:mt-3 lg:mb-1.5">{children}</div>}
    </div>
  );
}
