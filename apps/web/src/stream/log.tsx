import { SquareTerminal } from 'lucide-react';
import { useMemo } from 'react';
import { useScope } from '../address/address.js';
import { Ansi } from '../ui/ansi.js';
import { Empty } from '../ui/states.js';
import { logSource } from './sources.js';
import { StreamView } from './stream-view.js';
import { StreamWindow } from './stream-window.js';

export function Log({ task }: { task: string }) {
  const scope = useScope();
  const stream = useMemo(() => new StreamWindow(logSource(scope, task)), [scope, task]);
  return (
    <StreamView
      label="Raw log"
      stream={stream}
      rowHeight={20}
      empty={
        <Empty icon={SquareTerminal} title="No output yet">
          The raw output of all attempts, hooks and checks appears here as it is written.
        </Empty>
      }
    >
      {(line) => (
        <div className="min-h-5 px-3 font-mono text-xs leading-5 break-all whitespace-pre-wrap">
          <Ansi text={line} />
        </div>
      )}
    </StreamView>
  );
}
