'use client';
import { clsx } from 'clsx';
import { type ReactNode, useEffect } from 'react';
import { useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { useRefreshOn } from '../data/live-list.js';
import { connect } from '../data/live.js';
import { DialogHost } from '../ui/dialog-host.js';
import { AccountMenu } from './account-menu.js';
import { LiveDot, OfflineBanner } from './connection.js';
import { Logo } from './logo.js';
import { usePlaces } from './places.js';
import { ProjectLinks, ProjectSwitcher } from './project-switcher.js';
import { Shortcuts } from './shortcuts.js';

/** A sidebar on a wide screen; a top bar and a tab bar on a phone. */
export function Shell({ children }: { children: ReactNode }) {
  const { project, run } = useScope();
  useEffect(connect, []);
  useRefreshOn({ topic: 'projects' }, 'listProjects');
  return (
    <div className="md:pl-56">
      <a
        href="#content"
        className="fixed top-2 left-2 z-50 rounded-md bg-ink px-3 py-2 text-surface not-focus:sr-only"
      >
        Skip to the content
      </a>
      <header className="flex items-center gap-1 max-md:h-12 max-md:border-b max-md:px-2 md:fixed md:inset-y-0 md:left-0 md:w-56 md:flex-col md:items-stretch md:gap-2 md:border-r md:p-2.5">
        <ViewLink
          href="/"
          aria-label="Lemming"
          className="flex h-9 shrink-0 items-center gap-2 rounded-md px-2"
        >
          <Logo size={22} />
          <span className="text-[15px] font-semibold tracking-tight max-md:hidden">Lemming</span>
        </ViewLink>
        <ProjectSwitcher />
        <Navigation />
        <ProjectLinks />
        <div className="flex items-center justify-between gap-2 max-md:ml-auto md:mt-auto md:pl-2">
          <LiveDot />
          <AccountMenu />
        </div>
      </header>
      <main
        id="content"
        key={`${project}/${run}`}
        className="flex min-h-[calc(100dvh-3rem)] flex-col bg-surface max-md:pb-14 md:min-h-dvh"
      >
        <OfflineBanner />
        {children}
      </main>
      <Shortcuts />
      <DialogHost />
    </div>
  );
}

function Navigation() {
  return (
    <nav
      aria-label="Main"
      className="flex max-md:fixed max-md:inset-x-0 max-md:bottom-0 max-md:z-30 max-md:h-14 max-md:border-t max-md:bg-page md:flex-col md:gap-0.5"
    >
      {usePlaces().map(({ label, icon: Icon, href, current }) => (
        <ViewLink
          key={label}
          href={href}
          aria-current={current ? 'page' : undefined}
          className={clsx(
            'flex items-center rounded-md font-medium -outline-offset-2 max-md:flex-1 max-md:flex-col max-md:justify-center max-md:text-[11px] md:h-8 md:gap-2.5 md:px-2',
            current ? 'md:bg-hover' : 'text-muted hover:text-ink',
          )}
        >
          <Icon className={clsx('size-4.5 md:size-4', current && 'text-brand')} />
          {label}
        </ViewLink>
      ))}
    </nav>
  );
}
