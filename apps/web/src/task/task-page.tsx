'use client';
import { RotateCw, SearchX } from 'lucide-react';
import type { Task } from '@lemming/roadmap/schema.js';
import { addressOf, useParam, useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { useRead } from '../data/calls.js';
import { useRefreshOn } from '../data/live-list.js';
import { useRoadmap } from '../data/live-roadmap.js';
import { RoadmapProblem, WithoutRoadmap } from '../roadmap/roadmap-problem.js';
import { useCanEdit } from '../session/session.js';
import { InProject, Page } from '../shell/page.js';
import { StatusBadge, VerdictBadge } from '../tasks/marks.js';
import { RetryDialog } from '../tasks/retry-dialog.js';
import { canRetry, TaskMenu } from '../tasks/task-menu.js';
import { TaskTime } from '../tasks/task-time.js';
import { Button, buttonClass } from '../ui/button.js';
import { showDialog } from '../ui/dialog-host.js';
import { firstLine, formatSpend } from '../ui/format.js';
import { Empty } from '../ui/states.js';
import { Neighbours } from './neighbours.js';
import { RevertButton } from './revert-button.js';
import { TaskNotices } from './task-notices.js';
import { TaskTabs } from './task-tabs.js';

export function TaskPage() {
  return (
    <InProject>
      <AnyTask />
    </InProject>
  );
}

function AnyTask() {
  const scope = useScope();
  const id = useParam('id');
  const { roadmap } = useRoadmap();
  if (!roadmap) return <WithoutRoadmap title="Task" />;
  const task = roadmap.tasks.find((candidate) => candidate.id === id);
  if (task) return <TaskView key={task.id} task={task} />;
  return (
    <Page title="Task">
      <Empty
        icon={SearchX}
        title="The roadmap has no such task"
        action={
          <ViewLink href={addressOf('roadmap', scope)} className={buttonClass()}>
            Back to the roadmap
          </ViewLink>
        }
      >
        It may have been deleted.
      </Empty>
    </Page>
  );
}

function TaskView({ task }: { task: Task }) {
  const scope = useScope();
  const canEdit = useCanEdit();
  const attempts = useRead('listAttempts', { ...scope, id: task.id });
  useRefreshOn({ topic: 'attempts', ...scope, task: task.id }, 'listAttempts');
  const landed = attempts.data?.items.findLast(({ outcome }) => outcome === 'landed');
  return (
    <Page
      title={firstLine(task.description)}
      back={{ label: scope.run ? 'Run' : 'Roadmap', href: addressOf('roadmap', scope) }}
      actions={
        <>
          <Neighbours task={task} />
          {canEdit && (
            <>
              {landed?.change?.files.length && !landed.reverted_at ? <RevertButton id={task.id} /> : null}
              {canRetry(task) && (
                <Button icon={RotateCw} onClick={() => showDialog(<RetryDialog id={task.id} />)}>
                  Retry
                </Button>
              )}
              <TaskMenu task={task} />
            </>
          )}
        </>
      }
      summary={
        <div className="contents *:empty:hidden">
          <StatusBadge status={task.status} />
          {task.status === 'completed' && <VerdictBadge verdict={task.verdict} />}
          <span className="font-mono text-xs">{task.id}</span>
          <span>
            <TaskTime task={task} />
          </span>
          <span>{formatSpend(task)}</span>
        </div>
      }
    >
      <RoadmapProblem />
      <TaskNotices task={task} revertedAt={landed?.reverted_at} />
      <TaskTabs task={task} attempts={attempts} />
    </Page>
  );
}
