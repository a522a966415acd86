import { clsx } from 'clsx';
import { File } from 'lucide-react';
import { useState } from 'react';
import { addressOf, useParam, useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { useRead } from '../data/calls.js';
import { Chevron } from '../ui/chevron.js';

const PAGE = 300;
const ROW =
  'flex h-7 w-full items-center gap-1.5 rounded-md pr-2 text-left -outline-offset-2 hover:bg-hover pointer-coarse:h-9';
const indent = (depth: number) => ({ paddingLeft: 6 + depth * 14 });

/** One page of one folder. A folder is read only when it is opened. */
export function Folder({ path, depth, offset = 0 }: { path: string; depth: number; offset?: number }) {
  const { project } = useScope();
  const shown = useParam('path');
  const [more, setMore] = useState(false);
  const { data, error } = useRead('listFiles', { project, path, offset, limit: PAGE });
  if (!data?.items.length) {
    return (
      <p style={indent(depth + 1.5)} className={clsx('py-1', error ? 'text-bad' : 'text-muted')}>
        {error?.message ?? (data ? 'Empty folder' : 'Loading…')}
      </p>
    );
  }
  return (
    <>
      <ul>
        {data.items.map((entry) => (
          <li key={entry.name}>
            {entry.kind === 'folder' ? (
              <Subfolder {...entry} depth={depth} holdsShown={shown?.startsWith(`${entry.path}/`) ?? false} />
            ) : (
              <ViewLink
                href={addressOf('files', { project, path: entry.path })}
                aria-current={entry.path === shown ? 'page' : undefined}
                style={indent(depth)}
                className={clsx(ROW, entry.path === shown ? 'bg-hover font-medium' : 'text-soft')}
              >
                <File size={14} className="shrink-0 text-muted" />
                <span className="truncate">{entry.name}</span>
              </ViewLink>
            )}
          </li>
        ))}
      </ul>
      {data.next !== undefined &&
        (more ? (
          <Folder path={path} depth={depth} offset={data.next} />
        ) : (
          <button
            type="button"
            style={indent(depth + 1.5)}
            className={clsx(ROW, 'text-muted')}
            onClick={() => setMore(true)}
          >
            Show more ({(data.total - data.next).toLocaleString('en')} left)
          </button>
        ))}
    </>
  );
}

function Subfolder({
  name,
  path,
  depth,
  holdsShown,
}: {
  name: string;
  path: string;
  depth: number;
  holdsShown: boolean;
}) {
  const [open, setOpen] = useState(holdsShown);
  return (
    <>
      <button
        type="button"
        aria-expanded={open}
        style={indent(depth)}
        className={clsx(ROW, 'font-medium')}
        onClick={() => setOpen(!open)}
      >
        <Chevron open={open} />
        <span className="truncate">{name}</span>
      </button>
      {open && <Folder path={path} depth={depth + 1} />}
    </>
  );
}
