import { clsx } from 'clsx';
import { CircleAlert, Flag, Info, type LucideIcon, MessagesSquare } from 'lucide-react';
import { useMemo, useState } from 'react';
import { useScope } from '../address/address.js';
import { Reason } from '../task/reason.js';
import { Markdown } from '../ui/markdown.js';
import { Empty } from '../ui/states.js';
import { clockTime } from '../ui/time.js';
import type { TranscriptRow } from './rows.js';
import { transcriptSource } from './sources.js';
import { StreamView } from './stream-view.js';
import { StreamWindow } from './stream-window.js';
import { ToolCall } from './tool-call.js';

export function Transcript({ task, attempt, running }: { task: string; attempt: string; running: boolean }) {
  const scope = useScope();
  const stream = useMemo(
    () => new StreamWindow(transcriptSource(scope, task, attempt)),
    [scope, task, attempt],
  );
  // Kept here, because a row that scrolls out of view is unmounted.
  const [opened, setOpened] = useState<readonly string[]>([]);

  function draw({ at, event, result, seconds }: TranscriptRow) {
    if (event.type !== 'tool-call') return <Said at={at} event={event} />;
    const key = `${at} ${event.id}`;
    const open = opened.includes(key);
    return (
      <ToolCall
        call={event}
        result={result}
        seconds={seconds}
        running={running}
        open={open}
        onToggle={() => setOpened(open ? opened.filter((other) => other !== key) : [...opened, key])}
      />
    );
  }

  return (
    <StreamView
      label="Transcript"
      stream={stream}
      rowHeight={32}
      empty={
        <Empty icon={MessagesSquare} title={running ? 'Waiting for the agent' : 'The agent said nothing'}>
          The raw log has whatever the runner printed.
        </Empty>
      }
    >
      {(row) => <div className="px-3 md:px-4">{draw(row)}</div>}
    </StreamView>
  );
}

function Said({ at, event }: { at: number; event: Exclude<TranscriptRow['event'], { type: 'tool-call' }> }) {
  switch (event.type) {
    case 'step':
      return (
        <div className="flex items-center gap-3 pt-3 pb-1.5 text-xs">
          <h2 className="truncate font-semibold">{event.title}</h2>
          <span className="min-w-4 flex-1 border-t" />
          <span className="shrink-0 text-muted tabular-nums">{clockTime(at, 'medium')}</span>
        </div>
      );
    case 'text':
      return <Markdown text={event.text} className="py-2" />;
    case 'final':
      return (
        <div className="py-2">
          <Markdown text={event.text} className="rounded-md border bg-raised p-3" />
        </div>
      );
    case 'notice':
      return <Remark icon={Info} text={event.text} className="text-muted" />;
    case 'trouble':
      return <Remark icon={CircleAlert} text={event.message} className="text-bad" />;
    case 'declared':
      return (
        <Remark
          icon={Flag}
          text={[event.done ? 'Reported as done.' : 'Reported as not done.', event.reason].join(' ')}
          className="text-muted"
        />
      );
  }
}

function Remark({ icon: Icon, text, className }: { icon: LucideIcon; text: string; className: string }) {
  return (
    <div className={clsx('flex gap-2 py-1.5', className)}>
      <Icon size={14} className="mt-0.75 shrink-0" />
      <Reason text={text} />
    </div>
  );
}
