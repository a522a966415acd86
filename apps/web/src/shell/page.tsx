import { clsx } from 'clsx';
import { ChevronLeft, FolderSearch } from 'lucide-react';
import type { ReactNode } from 'react';
import { useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { useProjects } from '../projects/project.js';
import { buttonClass } from '../ui/button.js';
import { Empty } from '../ui/states.js';

interface PageProps {
  title: string;
  back?: { href: string; label: string };
  /** A line under the title. */
  summary?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
  className?: string;
}

export function Page({ title, back, summary, actions, children, className }: PageProps) {
  const { project } = useScope();
  // Seen on the tab while it is in the background.
  const questions = useProjects().data?.items.reduce((sum, { counts }) => sum + counts.blocked, 0);
  const name = [title, project, 'Lemming'].filter(Boolean).join(' · ');
  return (
    <div
      className={clsx(
        'mx-auto flex w-full max-w-6xl flex-1 flex-col gap-5 px-4 py-4 md:px-8 md:py-7',
        className,
      )}
    >
      <title>{questions ? `(${questions}) ${name}` : name}</title>
      <div className="grid grid-cols-[minmax(0,1fr)_auto] items-center gap-x-4 gap-y-1.5">
        {back && (
          <ViewLink
            href={back.href}
            className="-ml-1 flex w-fit items-center gap-0.5 text-muted hover:text-ink"
          >
            <ChevronLeft size={15} />
            {back.label}
          </ViewLink>
        )}
        <h1
          className={clsx(
            'line-clamp-3 text-lg font-semibold tracking-tight wrap-anywhere md:text-xl',
            back && 'col-span-2',
          )}
        >
          {title}
        </h1>
        <div className="col-start-2 row-start-1 flex min-h-8 items-center gap-2">{actions}</div>
        {summary && (
          <div className="col-span-2 flex flex-wrap items-center gap-x-3 gap-y-1.5 text-muted">{summary}</div>
        )}
      </div>
      {children}
    </div>
  );
}

/** For pages that make no sense without `?project=`. */
export function InProject({ children }: { children: ReactNode }) {
  if (useScope().project) return children;
  return (
    <Page title="No project">
      <Empty
        icon={FolderSearch}
        title="This address names no project"
        action={
          <ViewLink href="/" className={buttonClass()}>
            See all projects
          </ViewLink>
        }
      />
    </Page>
  );
}
