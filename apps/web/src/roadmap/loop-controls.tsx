import { ChevronDown, ListEnd, Play, Square } from 'lucide-react';
import type { RunView } from '@lemming/engine/state/run-record.js';
import { useScope } from '../address/address.js';
import { useAction } from '../data/calls.js';
import { RUN_ENDS } from '../tasks/labels.js';
import { Badge } from '../ui/badge.js';
import { Button } from '../ui/button.js';
import { Menu, MenuItem } from '../ui/menu.js';
import { Ago, Elapsed } from '../ui/time.js';

export function LoopState({ loop }: { loop?: RunView }) {
  const last = loop?.last;
  if (loop?.stopping) return <Badge tone="busy">Stopping</Badge>;
  if (loop?.running) {
    if (last?.paused) return <Badge tone="warn">Paused</Badge>;
    if (loop.waits.length > 0 && !last?.active.length) return <Badge tone="violet">Waiting</Badge>;
    return <Badge tone="busy">Running {last && !last.end && <Elapsed since={last.started_at} />}</Badge>;
  }
  if (!last) return <Badge>Not started</Badge>;
  if (!last.end) return <Badge>Interrupted</Badge>;
  const { label, tone } = RUN_ENDS[last.end];
  return (
    <Badge tone={tone}>
      {label} {last.ended_at && <Ago time={last.ended_at} />}
    </Badge>
  );
}

export function StopButton({ stopping }: { stopping: boolean }) {
  const scope = useScope();
  const stop = useAction('stopLoop', { toasts: true });
  return (
    <Menu
      trigger={
        <Button icon={Square} busy={stop.isPending}>
          Stop
          <ChevronDown size={14} className="text-muted" />
        </Button>
      }
    >
      <MenuItem icon={Square} onClick={() => stop.mutate(scope)}>
        Stop now
      </MenuItem>
      {!stopping && (
        <MenuItem icon={ListEnd} onClick={() => stop.mutate({ ...scope, after_current_task: true })}>
          Stop after this task
        </MenuItem>
      )}
    </Menu>
  );
}

export function LoopButtons({ loop, hasWork }: { loop: RunView; hasWork: boolean }) {
  const scope = useScope();
  const start = useAction('startLoop', { toasts: true });
  if (loop.running) return <StopButton stopping={loop.stopping} />;
  return (
    <div className="flex gap-px">
      <Button
        look="primary"
        icon={Play}
        className="rounded-r-none"
        disabled={!hasWork}
        busy={start.isPending}
        onClick={() => start.mutate(scope)}
      >
        Start
      </Button>
      <Menu
        trigger={
          <Button
            look="primary"
            icon={ChevronDown}
            aria-label="More ways to start"
            className="rounded-l-none px-1.5!"
            disabled={!hasWork || start.isPending}
          />
        }
      >
        <MenuItem icon={Play} onClick={() => start.mutate({ ...scope, keep_going: true })}>
          Start, and go on past failures
        </MenuItem>
      </Menu>
    </div>
  );
}
