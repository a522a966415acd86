import { useMutation } from '@tanstack/react-query';
import { ArrowDown } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Virtuoso } from 'react-virtuoso';
import { useStore } from '../data/store.js';
import { Button } from '../ui/button.js';
import { formatBytes } from '../ui/format.js';
import { Failure, Loading } from '../ui/states.js';
import { toast } from '../ui/toasts.js';
import { useStayAtEnd } from './stay-at-end.js';
import type { StreamWindow } from './stream-window.js';

interface StreamViewProps<Item, Row> {
  label: string;
  stream: StreamWindow<Item, Row>;
  empty: ReactNode;
  /** Saves measuring a first row. */
  rowHeight: number;
  children: (row: Row) => ReactNode;
}

/** A window of a log or transcript. It stays at the end until someone scrolls up, and says what it leaves out. */
export function StreamView<Item, Row>({
  label,
  stream,
  empty,
  rowHeight,
  children,
}: StreamViewProps<Item, Row>) {
  const { rows, first, jumps, earlier, later, following, problem } = useStore(stream);
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  const [away, setAway] = useState(false);
  const read = useMutation({
    mutationFn: (load: () => Promise<void>) => load(),
    onError: ({ message }) => toast(message, 'failed'),
  });

  const pinned = following && !away;
  useStayAtEnd(scroller, pinned, setAway);
  useEffect(() => stream.hold(!pinned), [stream, pinned]);
  const load = (window: () => Promise<void>) => () => {
    setAway(true);
    read.mutate(window);
  };

  if (problem) return <Failure message={problem} />;
  if (!rows) return <Loading />;
  if (rows.length === 0 && earlier === 0) return empty;
  return (
    <div className="flex min-h-80 flex-1 flex-col overflow-hidden rounded-lg border bg-sunken">
      {earlier > 0 && (
        <Gap text={`${formatBytes(earlier)} earlier not shown`}>
          <Button look="quiet" disabled={read.isPending} onClick={load(() => stream.toStart())}>
            Start
          </Button>
          <Button look="quiet" busy={read.isPending} onClick={load(() => stream.readEarlier())}>
            Load earlier
          </Button>
        </Gap>
      )}
      <div className="relative flex-1">
        <Virtuoso
          key={jumps}
          role="region"
          aria-label={label}
          className="absolute! inset-0 -outline-offset-2"
          scrollerRef={setScroller as (element: HTMLElement | Window | null) => void}
          components={PADDING}
          data={rows}
          firstItemIndex={first}
          defaultItemHeight={rowHeight}
          increaseViewportBy={300}
          initialTopMostItemIndex={following ? { index: 'LAST', align: 'end' } : 0}
          itemContent={(_, row) => children(row)}
        />
        {!pinned && (
          <Button
            icon={ArrowDown}
            className="absolute right-4 bottom-3"
            onClick={() => {
              setAway(false);
              if (!following) stream.toEnd();
            }}
          >
            Latest
          </Button>
        )}
      </div>
      {!following && (
        <Gap text={later > 0 ? `${formatBytes(later)} later not shown` : 'Not following'}>
          <Button look="quiet" busy={read.isPending} onClick={load(() => stream.readLater())}>
            Load later
          </Button>
        </Gap>
      )}
    </div>
  );
}

const Pad = () => <div className="h-2" />;
const PADDING = { Header: Pad, Footer: Pad };

function Gap({ text, children }: { text: string; children: ReactNode }) {
  return (
    <div className="flex items-center bg-surface py-0.5 pr-1 pl-3 text-xs first:border-b last:border-t">
      <p className="flex-1 text-muted">{text}</p>
      {children}
    </div>
  );
}
