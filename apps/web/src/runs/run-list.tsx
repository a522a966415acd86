import { Route } from 'lucide-react';
import { addressOf, useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { progressText } from '../tasks/progress-bar.js';
import { firstLine, formatSpend } from '../ui/format.js';
import { Empty, Loaded } from '../ui/states.js';
import { Ago } from '../ui/time.js';
import { RunState, useRuns } from './runs.js';

export function RunList() {
  const { project } = useScope();
  return (
    <Loaded query={useRuns()}>
      {({ items, total }) =>
        total === 0 ? (
          <Empty icon={Route} title="No runs from a prompt yet">
            Choose Auto in the box above and describe a goal. It gets a plan and a branch of its own.
          </Empty>
        ) : (
          <ul>
            {items.map((run) => (
              <li key={run.id} className="border-b">
                <ViewLink
                  href={addressOf('roadmap', { project, run: run.id })}
                  className="flex items-center gap-3 py-2.5 hover:bg-sunken md:px-2"
                >
                  <div className="min-w-0 flex-1">
                    <p className="truncate font-medium">{firstLine(run.prompt)}</p>
                    <p className="text-xs text-muted">
                      {[run.kind, progressText(run.counts), formatSpend(run.spend)]
                        .filter(Boolean)
                        .join(' · ')}{' '}
                      · <Ago time={run.created_at} />
                    </p>
                  </div>
                  <RunState run={run} />
                </ViewLink>
              </li>
            ))}
            {total > items.length && (
              <li className="py-3 text-muted">
                These are the newest {items.length} of {total}. <code>lemming runs</code> lists them all.
              </li>
            )}
          </ul>
        )
      }
    </Loaded>
  );
}
