'use client';
import dynamic from 'next/dynamic';
import { useMemo } from 'react';
import { totalsOf } from '@lemming/commands/totals.js';
import type { Roadmap } from '@lemming/roadmap/schema.js';
import { addressOf, useChoice, useScope } from '../address/address.js';
import { useRefreshOn } from '../data/live-list.js';
import { useRoadmap } from '../data/live-roadmap.js';
import { RunList } from '../runs/run-list.js';
import { RunPage } from '../runs/run-page.js';
import { useRuns } from '../runs/runs.js';
import { useCanEdit } from '../session/session.js';
import { ServerProblem } from '../settings/doctor.js';
import { InProject, Page } from '../shell/page.js';
import { ProgressBar, progressText } from '../tasks/progress-bar.js';
import { formatSpend } from '../ui/format.js';
import { Loading } from '../ui/states.js';
import { Tabs } from '../ui/tabs.js';
import { Composer } from './composer.js';
import { Context } from './context.js';
import { LoopButtons, LoopState } from './loop-controls.js';
import { LoopNotices } from './loop-notices.js';
import { NeedsYou } from './needs-you.js';
import { RoadmapProblem, WithoutRoadmap } from './roadmap-problem.js';
import { TaskFilters, TaskList } from './task-list.js';

const Graph = dynamic(async () => (await import('./graph.js')).Graph, { ssr: false, loading: Loading });
const VIEWS = { list: 'Tasks', graph: 'Graph', context: 'Context', runs: 'Runs' };

export function RoadmapPage() {
  return (
    <InProject>
      <AnyRoadmap />
    </InProject>
  );
}

function AnyRoadmap() {
  const { project, run } = useScope();
  const { roadmap } = useRoadmap();
  useRefreshOn({ topic: 'runs', project }, 'listRuns');
  if (!roadmap) return <WithoutRoadmap title="Roadmap" />;
  if (!run) return <ProjectRoadmap roadmap={roadmap} />;
  return (
    <RunPage id={run}>
      <Views roadmap={roadmap} />
    </RunPage>
  );
}

function ProjectRoadmap({ roadmap }: { roadmap: Roadmap }) {
  const { loop } = useRoadmap();
  const canEdit = useCanEdit();
  const { counts, spend } = useMemo(() => totalsOf(roadmap.tasks), [roadmap.tasks]);
  return (
    <Page
      title="Roadmap"
      actions={
        canEdit && loop && <LoopButtons loop={loop} hasWork={counts.pending + counts.in_progress > 0} />
      }
      summary={
        <>
          <LoopState loop={loop} />
          <span className="tabular-nums">{progressText(counts)}</span>
          <span className="tabular-nums">{formatSpend(spend)}</span>
          <div className="mt-1.5 w-full">
            <ProgressBar counts={counts} />
          </div>
        </>
      }
    >
      <ServerProblem />
      <RoadmapProblem />
      <NeedsYou />
      <LoopNotices />
      {canEdit && <Composer />}
      <Views roadmap={roadmap} />
    </Page>
  );
}

function Views({ roadmap }: { roadmap: Roadmap }) {
  const scope = useScope();
  const view = useChoice('view', VIEWS) ?? 'list';
  const counts: Record<string, number | undefined> = {
    list: roadmap.tasks.length,
    runs: useRuns().data?.total,
  };
  const tabs = Object.entries(VIEWS)
    .filter(([name]) => name !== 'runs' || !scope.run)
    .map(([name, label]) => ({
      label,
      href: addressOf('roadmap', { ...scope, view: name === 'list' ? undefined : name }),
      current: name === view,
      count: counts[name],
    }));
  return (
    <div className="flex flex-1 flex-col">
      <Tabs label="Views of the roadmap" tabs={tabs}>
        {view === 'list' && roadmap.tasks.length > 0 && <TaskFilters />}
      </Tabs>
      {view === 'list' && <TaskList tasks={roadmap.tasks} />}
      {view === 'graph' && <Graph tasks={roadmap.tasks} />}
      {view === 'context' && <Context context={roadmap.context} />}
      {view === 'runs' && <RunList />}
    </div>
  );
}
