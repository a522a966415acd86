import { clsx } from 'clsx';
import { WifiOff } from 'lucide-react';
import { connection, reconnect } from '../data/live.js';
import { useStore } from '../data/store.js';
import { useCanEdit } from '../session/session.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { useHasPassed } from '../ui/time.js';

/** Tunnels drop sockets now and then. One that is back within this time is not worth a banner. */
const GRACE_MS = 1500;
const LABELS = { connecting: 'Connecting', live: 'Live', lost: 'Offline' };

export function LiveDot() {
  const { phase } = useStore(connection);
  const canEdit = useCanEdit();
  return (
    <span className="flex items-center gap-2 text-xs text-muted">
      <span
        className={clsx('size-1.5 rounded-full md:mx-1.25', phase === 'live' ? 'bg-good' : 'bg-warn-fill')}
      />
      <output aria-label="Connection">{LABELS[phase]}</output>
      {!canEdit && <Badge>Read-only</Badge>}
    </span>
  );
}

export function OfflineBanner() {
  return useStore(connection).phase === 'lost' && <LateBanner />;
}

function LateBanner() {
  if (!useHasPassed(GRACE_MS)) return null;
  return (
    <div role="alert" className="sticky top-0 z-20 bg-surface">
      <div className="flex items-center gap-2.5 border-b border-warn/25 bg-warn-fill/10 px-4 py-1.5 md:px-8">
        <WifiOff size={15} className="shrink-0 text-warn" />
        <p className="flex-1">No connection to the server. This page catches up when it is back.</p>
        <Button onClick={reconnect}>Retry</Button>
      </div>
    </div>
  );
}
