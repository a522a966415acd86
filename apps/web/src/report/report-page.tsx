'use client';
import { ChartGantt } from 'lucide-react';
import dynamic from 'next/dynamic';
import { formatSeconds } from '@lemming/base/time.js';
import type { Report } from '@lemming/engine/review/report-schema.js';
import { addressOf, useScope } from '../address/address.js';
import { useRead } from '../data/calls.js';
import { useRoadmap } from '../data/live-roadmap.js';
import { LoopState } from '../roadmap/loop-controls.js';
import { LoopNotices } from '../roadmap/loop-notices.js';
import { InProject, Page } from '../shell/page.js';
import { counted, formatCost, formatTokens } from '../ui/format.js';
import { Empty, Loaded, Loading } from '../ui/states.js';
import { Attention, TaskTable } from './report-tasks.js';
import { Timeline } from './timeline.js';

const Charts = dynamic(async () => (await import('./charts.js')).Charts, { ssr: false, loading: Loading });

export function ReportPage() {
  return (
    <InProject>
      <LiveReport />
    </InProject>
  );
}

function LiveReport() {
  const scope = useScope();
  const { roadmap, loop } = useRoadmap();
  // Notes and ticking clocks change nothing in a report; an attempt that starts or ends does.
  const version = [
    loop?.last?.end,
    loop?.last?.active.map(({ attempt }) => attempt),
    roadmap?.tasks.filter(({ status }) => status === 'pending').length,
  ];
  const query = useRead('getReport', scope, { version });
  const run = query.data?.run;
  return (
    <Page
      title="Report"
      back={scope.run ? { label: 'Run', href: addressOf('roadmap', scope) } : undefined}
      summary={
        run && (
          <>
            <LoopState loop={loop} />
            <span>
              Started{' '}
              {new Date(run.started_at * 1000).toLocaleString(undefined, {
                dateStyle: 'medium',
                timeStyle: 'short',
              })}
            </span>
            <span>{run.sandbox === 'docker' ? 'In Docker' : 'No sandbox'}</span>
          </>
        )
      }
    >
      <Loaded query={query}>
        {(report) =>
          report.tasks.length === 0 ? (
            <Empty icon={ChartGantt} title="Nothing to report yet">
              After a run, this page shows what landed, what it cost, and what needs you.
            </Empty>
          ) : (
            <div className="space-y-7">
              <Figures report={report} />
              <LoopNotices />
              <Attention tasks={report.tasks.filter((task) => task.needs_person)} />
              <Timeline report={report} running={loop?.running ?? false} />
              <Charts tasks={report.tasks} />
              <TaskTable report={report} />
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

function Figures({ report: { tasks, totals, left } }: { report: Report }) {
  const done = tasks.filter(({ status }) => status === 'completed');
  const verified = done.filter(({ verdict }) => verdict === 'verified').length;
  const attempts = tasks.reduce((sum, task) => sum + task.attempts.length, 0);
  const figures = [
    [
      'Completed',
      `${done.length} of ${(tasks.length + left).toLocaleString('en')}`,
      `${verified} verified${left ? `, ${left.toLocaleString('en')} to go` : ''}`,
    ],
    [
      'Files changed',
      done.reduce((sum, task) => sum + task.files_changed, 0).toLocaleString('en'),
      `by ${counted(done.length, 'task')}`,
    ],
    ['Time at work', formatSeconds(totals.seconds), `in ${counted(attempts, 'attempt')}`],
    [
      'Cost',
      formatCost(totals.cost),
      totals.tokens === undefined ? 'no usage reported' : `${formatTokens(totals.tokens)} tokens`,
    ],
  ];
  return (
    <dl className="grid grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line lg:grid-cols-4">
      {figures.map(([name, value, detail]) => (
        <div key={name} className="bg-surface px-4 py-3">
          <dt className="text-muted">{name}</dt>
          <dd className="text-2xl font-semibold tracking-tight">{value}</dd>
          <dd className="text-xs text-muted">{detail}</dd>
        </div>
      ))}
    </dl>
  );
}
