import { GitBranch, MessageCircleQuestion, Play, Route, Trash2 } from 'lucide-react';
import { useRouter } from 'next/navigation';
import type { ReactNode } from 'react';
import { addressOf, useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { useAction, useRead } from '../data/calls.js';
import { useRefreshOn } from '../data/live-list.js';
import { useRoadmap } from '../data/live-roadmap.js';
import { StopButton } from '../roadmap/loop-controls.js';
import { LoopNotices } from '../roadmap/loop-notices.js';
import { NeedsYou } from '../roadmap/needs-you.js';
import { RoadmapProblem } from '../roadmap/roadmap-problem.js';
import { useCanEdit } from '../session/session.js';
import { Page } from '../shell/page.js';
import { AnswerBox } from '../tasks/answer-box.js';
import { Button, IconButton } from '../ui/button.js';
import { Confirm, showDialog } from '../ui/dialog-host.js';
import { firstLine, formatSpend } from '../ui/format.js';
import { Markdown } from '../ui/markdown.js';
import { Notice } from '../ui/notice.js';
import { Empty, Loaded } from '../ui/states.js';
import { Ago } from '../ui/time.js';
import { Phases } from './phases.js';
import { hasQuestions, type Run, RunState } from './runs.js';

/** An `auto`, `exec` or `chat` run. Its children show its plan, which is an ordinary roadmap. */
export function RunPage({ id, children }: { id: string; children: ReactNode }) {
  const { project } = useScope();
  const { roadmap, loop } = useRoadmap();
  const canEdit = useCanEdit();
  const query = useRead('getRun', { project, id }, { version: loop });
  useRefreshOn({ topic: 'runs', project }, 'getRun');
  const run = query.data;
  const back = { label: 'Runs', href: addressOf('roadmap', { project, view: 'runs' }) };
  if (!run)
    return (
      <Page title="Run" back={back}>
        <Loaded query={query}>{() => null}</Loaded>
      </Page>
    );

  const title = firstLine(run.prompt);
  const asks = hasQuestions(run);
  return (
    <Page
      title={title}
      back={back}
      actions={canEdit && <RunButtons run={run} leaveTo={back.href} />}
      summary={
        <>
          <RunState run={run} />
          {run.branch && (
            <span className="flex min-w-0 items-center gap-1 font-mono text-xs">
              <GitBranch size={13} />
              {run.branch}
            </span>
          )}
          <Ago time={run.created_at} />
          {run.spend.tokens > 0 && <span>{formatSpend(run.spend)}</span>}
          <ViewLink href={addressOf('report', { project, run: run.id })} className="underline hover:text-ink">
            Report
          </ViewLink>
        </>
      }
    >
      {run.kind === 'auto' && <Phases run={run} />}
      {run.prompt.trim() !== title && <Markdown text={run.prompt} className="max-w-3xl text-soft" />}
      <RoadmapProblem />
      {asks ? (
        <Questions run={run} />
      ) : (
        !run.running &&
        run.reason &&
        run.reason !== loop?.last?.reason && <Notice tone="warn">{run.reason}</Notice>
      )}
      {run.pull_request && (
        <Notice tone="good" title="Pull request">
          {run.pull_request}
        </Notice>
      )}
      {run.warnings.map((warning, index) => (
        <Notice key={index} tone="warn">
          {warning}
        </Notice>
      ))}
      <NeedsYou />
      {!asks && <LoopNotices />}
      {roadmap?.tasks.length === 0 && (run.phase === 'plan' || run.phase === 'clarify') ? (
        <Empty icon={Route} title={run.running ? 'The planner is reading the project' : 'No plan yet'}>
          The plan appears here as tasks, each with its own criteria.
        </Empty>
      ) : (
        children
      )}
    </Page>
  );
}

function Questions({ run: { id, questions } }: { run: Run }) {
  const { project } = useScope();
  const answer = useAction('answerRun', { toasts: true, refreshes: 'getRun' });
  return (
    <Notice tone="warn" icon={MessageCircleQuestion} title="The planner has questions">
      <ol className="my-2 list-decimal space-y-1 pl-5">
        {questions.map((question, index) => (
          <li key={index}>
            <Markdown text={question} />
          </li>
        ))}
      </ol>
      <AnswerBox asker={id} onAnswer={(text) => answer.mutateAsync({ project, id, text, start: true })} />
    </Notice>
  );
}

function RunButtons({ run: { id, running, phase }, leaveTo }: { run: Run; leaveTo: string }) {
  const { project } = useScope();
  const { loop } = useRoadmap();
  const router = useRouter();
  const resume = useAction('resumeRun', { toasts: true, refreshes: 'getRun' });
  if (running) return <StopButton stopping={loop?.stopping ?? false} />;
  const cleanup = (
    <Confirm
      title="Throw this run away?"
      submit="Throw away"
      action="cleanupRun"
      input={{ project, id }}
      refreshes="listRuns"
      onDone={() => router.replace(leaveTo)}
    >
      Its plan, logs and saved work are deleted. Its branch stays.
    </Confirm>
  );
  return (
    <>
      <IconButton icon={Trash2} label="Throw the run away" onClick={() => showDialog(cleanup)} />
      {phase !== 'done' && phase !== 'clarify' && (
        <Button
          look="primary"
          icon={Play}
          busy={resume.isPending}
          onClick={() => resume.mutate({ project, id })}
        >
          {phase === 'planned' ? 'Run the plan' : 'Resume'}
        </Button>
      )}
    </>
  );
}
