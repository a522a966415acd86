import { ShieldQuestion } from 'lucide-react';
import { formatSeconds } from '@lemming/base/time.js';
import type { AttemptRecord, CheckRecord } from '@lemming/engine/state/attempt-record.js';
import { Output } from '../ui/ansi.js';
import { Badge } from '../ui/badge.js';
import { Panel } from '../ui/section.js';
import { Empty } from '../ui/states.js';
import type { Tone } from '../ui/tone.js';

const RESULTS: Record<CheckRecord['result'], [string, Tone]> = {
  passed: ['Passed', 'good'],
  failed: ['Failed', 'bad'],
  'could-not-run': ['Could not run', 'warn'],
  'no-tests': ['No tests', 'plain'],
};

const SUBJECTS: Record<CheckRecord['on'], string> = {
  current: 'On the change',
  original: 'With the old tests put back',
  baseline: 'Before the change',
};

export function Checks({ attempt: { checks, outcome } }: { attempt: AttemptRecord }) {
  if (checks.length === 0) {
    return (
      <Empty icon={ShieldQuestion} title={outcome ? 'No check ran for this attempt' : 'Not checked yet'}>
        A check runs in a new sandbox once the agent reports that it is done.
      </Empty>
    );
  }
  return checks.map(({ command, on, result, output, seconds, reused }, index) => (
    <Panel
      key={index}
      heading={
        <>
          <Badge tone={RESULTS[result][1]}>{RESULTS[result][0]}</Badge>
          <code className="min-w-0 flex-1 text-xs font-medium wrap-anywhere">{command}</code>
          <span className="text-xs text-muted max-sm:w-full">
            {SUBJECTS[on]} · {reused ? 'result reused' : formatSeconds(seconds)}
          </span>
        </>
      }
    >
      <Output text={output.trimEnd() || '(no output)'} className="p-3" />
    </Panel>
  ));
}
