import { formatSeconds } from '@lemming/base/time.js';
import type { AttemptRecord } from '@lemming/engine/state/attempt-record.js';
import { taskAddress, useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { outcomeLabel, STEPS } from '../tasks/labels.js';
import { Badge } from '../ui/badge.js';
import { formatSpend } from '../ui/format.js';
import { MarkdownLine } from '../ui/markdown.js';
import { Rows, Section } from '../ui/section.js';
import { Ago, Elapsed } from '../ui/time.js';

export function AttemptList({ attempts }: { attempts: AttemptRecord[] }) {
  const scope = useScope();
  return (
    <Section title="Attempts">
      <Rows>
        {attempts.map(({ id, number, task, outcome, step, reason, usage, started_at, ended_at }) => (
          <li key={id}>
            <ViewLink
              href={taskAddress(scope, task, { tab: 'transcript', attempt: id })}
              className="flex flex-wrap items-center gap-x-2.5 gap-y-1 px-3 py-2.5 hover:bg-sunken"
            >
              <span className="font-medium">Attempt {number}</span>
              <Badge tone={outcomeLabel(outcome).tone}>
                {outcome ? outcomeLabel(outcome).label : STEPS[step]}
              </Badge>
              <span className="flex gap-3 text-xs text-muted tabular-nums max-sm:w-full sm:ml-auto">
                {usage && (
                  <span>{formatSpend({ tokens: usage.input + usage.output, cost: usage.cost })}</span>
                )}
                {ended_at ? formatSeconds(ended_at - started_at) : !outcome && <Elapsed since={started_at} />}
                <Ago time={started_at} />
              </span>
              {reason && (
                <span className="w-full truncate text-muted">
                  <MarkdownLine text={reason} />
                </span>
              )}
            </ViewLink>
          </li>
        ))}
      </Rows>
    </Section>
  );
}
