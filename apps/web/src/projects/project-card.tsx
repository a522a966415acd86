import { addressOf } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { RUN_ENDS } from '../tasks/labels.js';
import { ProgressBar, progressText } from '../tasks/progress-bar.js';
import { Badge } from '../ui/badge.js';
import { counted, formatSpend } from '../ui/format.js';
import { Ago, Countdown } from '../ui/time.js';
import { type Project, STATES } from './project.js';

export function ProjectCard({ project }: { project: Project }) {
  const { name, counts, spend, state } = project;
  return (
    <li className="relative flex flex-col gap-4 rounded-xl border p-4 transition-colors hover:border-edge hover:bg-sunken">
      <div className="flex-1 space-y-1">
        <div className="flex items-center gap-1.5">
          <h2 className="min-w-0 flex-1 truncate text-base font-semibold">
            <ViewLink
              href={addressOf('roadmap', { project: name })}
              className="outline-none after:absolute after:inset-0 after:rounded-xl focus-visible:after:outline-2 focus-visible:after:outline-brand"
            >
              {name}
            </ViewLink>
          </h2>
          {counts.blocked > 0 && <Badge tone="warn">{counted(counts.blocked, 'question')}</Badge>}
          <Badge tone={STATES[state].tone}>{STATES[state].label}</Badge>
        </div>
        <p className="line-clamp-2 wrap-anywhere text-muted">
          <Activity project={project} />
        </p>
      </div>
      <div className="space-y-2">
        <ProgressBar counts={counts} />
        <p className="flex flex-wrap justify-between gap-x-3 text-soft tabular-nums">
          <span>
            {progressText(counts)}
            {counts.failed > 0 && <span className="text-bad"> · {counts.failed} failed</span>}
          </span>
          <span className="text-muted">{formatSpend(spend)}</span>
        </p>
      </div>
    </li>
  );
}

function Activity({ project: { problem, loop, counts, state } }: { project: Project }) {
  const {
    last,
    running,
    waits: [wait],
  } = loop;
  if (problem) return problem;
  if (running && last?.paused) return last.paused;
  if (state === 'waiting' && wait)
    return (
      <>
        Usage limit. Goes on in <Countdown until={wait.until} />
      </>
    );
  if (running)
    return `Working on ${counted(counts.in_progress, 'task')}, ${counts.pending.toLocaleString('en')} to go`;
  if (last?.end && last.ended_at)
    return (
      <>
        Last run: {RUN_ENDS[last.end].label.toLowerCase()}, <Ago time={last.ended_at} />
      </>
    );
  return last ? 'The last run was interrupted' : 'No run yet';
}
