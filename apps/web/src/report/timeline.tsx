import { scaleTime } from 'd3-scale';
import { formatSeconds, now } from '@lemming/base/time.js';
import type { Report } from '@lemming/engine/review/report-schema.js';
import type { Outcome } from '@lemming/engine/state/attempt-record.js';
import { setParam, taskAddress, useParam, useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { outcomeLabel } from '../tasks/labels.js';
import { Select } from '../ui/field.js';
import { firstLine, formatCost } from '../ui/format.js';
import { Section } from '../ui/section.js';
import { clockTime, useClock } from '../ui/time.js';
import { FILL, type Tone } from '../ui/tone.js';
import { Legend } from './legend.js';

const SPANS = { '': 'The last day', run: 'The last run' };
const TRACK = 'md:grid md:grid-cols-[19rem_minmax(0,1fr)] md:items-center md:gap-4';

/** Outcomes that share a colour share an entry. */
function legendOf(attempts: { outcome?: Outcome }[]) {
  const labels = new Map<Tone, Set<string>>();
  for (const { label, tone } of attempts.map(({ outcome }) => outcomeLabel(outcome)))
    labels.set(tone, (labels.get(tone) ?? new Set<string>()).add(label));
  return [...labels].map(([tone, names]) => ({ tone, label: [...names].join(' · ') }));
}

/** One lane for each task, and one bar for each attempt. */
export function Timeline({ report: { run, tasks }, running }: { report: Report; running: boolean }) {
  const scope = useScope();
  const span = useParam('span') === 'run' ? 'run' : '';
  const inRun = ({ ended_at = Infinity }: { ended_at?: number }) => ended_at >= (run?.started_at ?? 0);
  const lanes = tasks
    .map((task) => ({ task, attempts: span ? task.attempts.filter(inRun) : task.attempts }))
    .filter(({ attempts }) => attempts.length > 0)
    .sort((a, b) => (a.attempts[0]?.started_at ?? 0) - (b.attempts[0]?.started_at ?? 0));
  const attempts = lanes.flatMap((lane) => lane.attempts);
  // An attempt with no end is still running, or was cut off by a crash.
  const openEnd = Number(useClock((time) => String(running ? time : (run?.ended_at ?? 0))));
  const endOf = ({ started_at, ended_at }: (typeof attempts)[number]) =>
    ended_at ?? Math.max(started_at, openEnd);
  const hasEarlier = tasks.some((task) => !task.attempts.every(inRun));
  if (attempts.length === 0 && !hasEarlier) return null;

  const from = Math.min(now(), ...attempts.map(({ started_at }) => started_at));
  const to = Math.max(from + 1, ...attempts.map(endOf));
  const scale = scaleTime([from * 1000, to * 1000], [0, 100]);
  const ticks = scale.ticks(to - from < 5 ? 1 : 6).filter((tick) => scale(tick) < 88);
  const at = (seconds: number) => scale(seconds * 1000);

  return (
    <Section
      title="Timeline"
      action={
        hasEarlier && (
          <Select
            aria-label="Time span"
            options={SPANS}
            value={span}
            onChange={({ target }) => setParam('span', target.value)}
          />
        )
      }
    >
      <div className="space-y-3 rounded-lg border p-3 md:p-4">
        <div>
          <div aria-hidden className={TRACK}>
            <div className="relative col-start-2 h-6 text-xs whitespace-nowrap text-muted tabular-nums">
              {ticks.map((tick) => (
                <span
                  key={tick.getTime()}
                  style={{ left: `${scale(tick)}%` }}
                  className="absolute inset-y-0 border-l pl-1.5 max-xl:even:hidden"
                >
                  {clockTime(tick.getTime() / 1000, to - from < 300 ? 'medium' : 'short')}
                </span>
              ))}
            </div>
          </div>
          <ul>
            {lanes.map(({ task, attempts: own }) => (
              <li key={task.id} className={TRACK}>
                <ViewLink
                  href={taskAddress(scope, task.id)}
                  className="block truncate leading-6 text-soft hover:underline max-md:text-xs/6"
                >
                  {firstLine(task.description)}
                </ViewLink>
                <div className="relative h-5 md:h-7">
                  {ticks.map((tick) => (
                    <span
                      key={tick.getTime()}
                      style={{ left: `${scale(tick)}%` }}
                      className="absolute inset-y-0 border-l max-xl:even:hidden"
                    />
                  ))}
                  {own.map((attempt) => {
                    const { label, tone } = outcomeLabel(attempt.outcome);
                    const text = `${label} after ${formatSeconds(endOf(attempt) - attempt.started_at)}, ${attempt.runner}, cost ${formatCost(attempt.usage?.cost)}`;
                    const style = {
                      left: `${at(attempt.started_at)}%`,
                      width: `${at(endOf(attempt)) - at(attempt.started_at)}%`,
                      background: FILL[tone],
                    };
                    return (
                      <ViewLink
                        key={attempt.id}
                        href={taskAddress(scope, task.id, { tab: 'transcript', attempt: attempt.id })}
                        aria-label={text}
                        title={text}
                        style={style}
                        className="absolute inset-y-0 my-auto h-3.5 min-w-1 rounded-sm ring-1 ring-surface hover:brightness-110"
                      />
                    );
                  })}
                </div>
              </li>
            ))}
          </ul>
        </div>
        <Legend
          className="flex flex-wrap gap-x-4 gap-y-1 border-t pt-3 text-xs"
          entries={legendOf(attempts)}
        />
      </div>
    </Section>
  );
}
