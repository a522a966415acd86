import { CirclePause, Hourglass } from 'lucide-react';
import { useAction } from '../data/calls.js';
import { useRoadmap } from '../data/live-roadmap.js';
import { useCanEdit } from '../session/session.js';
import { RUN_ENDS } from '../tasks/labels.js';
import { Button } from '../ui/button.js';
import { Notice } from '../ui/notice.js';
import { clockTime, Countdown } from '../ui/time.js';

/** Why nothing is happening: a usage limit, a pause, or an early end. */
export function LoopNotices() {
  const { loop } = useRoadmap();
  const canEdit = useCanEdit();
  const tryNow = useAction('tryNow', { toasts: true });
  if (!loop) return null;
  const { running, last, waits } = loop;
  return (
    <>
      {running &&
        waits.map(({ credential, runner, until, reason }) => (
          <Notice
            key={credential}
            tone="violet"
            icon={Hourglass}
            title={
              <>
                Waiting for {runner}: <Countdown until={until} /> left, until {clockTime(until)}
              </>
            }
            action={
              canEdit && (
                <Button busy={tryNow.isPending} onClick={() => tryNow.mutate({})}>
                  Try now
                </Button>
              )
            }
          >
            {reason}
          </Notice>
        ))}
      {running && last?.paused && (
        <Notice tone="warn" icon={CirclePause} title="The run is paused, and goes on once this is mended">
          {last.paused}
        </Notice>
      )}
      {!running && last?.end && last.reason && (
        <Notice
          tone={RUN_ENDS[last.end].tone}
          title={`The last run ended: ${RUN_ENDS[last.end].label.toLowerCase()}`}
        >
          {last.reason}
        </Notice>
      )}
    </>
  );
}
