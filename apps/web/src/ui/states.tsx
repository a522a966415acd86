import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, type LucideIcon, RotateCw } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from './button.js';
import { Message } from './message.js';

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  action?: ReactNode;
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, action, children }: EmptyProps) {
  return (
    <div className="mx-auto flex max-w-md flex-col items-center px-4 py-14 text-center">
      <span className="mb-3 grid size-10 place-items-center rounded-xl border bg-sunken text-muted">
        <Icon size={18} />
      </span>
      <p className="text-base font-medium">{title}</p>
      {children && <p className="mt-1 text-balance wrap-anywhere text-muted">{children}</p>}
      {action && <div className="mt-4 flex flex-wrap justify-center gap-2">{action}</div>}
    </div>
  );
}

export function Failure({ message, retry }: { message: string; retry?: () => void }) {
  return (
    <div role="alert">
      <Empty
        icon={CircleAlert}
        title="This could not be loaded"
        action={
          retry && (
            <Button icon={RotateCw} onClick={retry}>
              Try again
            </Button>
          )
        }
      >
        <Message text={message} />
      </Empty>
    </div>
  );
}

export function Loading() {
  return (
    <div aria-busy className="animate-pulse space-y-4 py-4">
      <output className="sr-only">Loading…</output>
      {['w-2/3', 'w-5/6', 'w-1/2', 'w-3/4'].map((width) => (
        <div key={width} className={`h-4 rounded bg-hover ${width}`} />
      ))}
    </div>
  );
}

/** Data that is already here stays on screen when a later read of it fails. */
export function Loaded<T>({
  query,
  children,
}: {
  query: UseQueryResult<T>;
  children: (data: T) => ReactNode;
}) {
  if (query.data !== undefined) return children(query.data);
  if (query.error) return <Failure message={query.error.message} retry={() => void query.refetch()} />;
  return <Loading />;
}
