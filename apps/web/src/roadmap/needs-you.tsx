import { RotateCw } from 'lucide-react';
import type { Task } from '@lemming/roadmap/schema.js';
import { addressOf, useScope } from '../address/address.js';
import { ViewLink } from '../address/view-link.js';
import { useRoadmap } from '../data/live-roadmap.js';
import { needsPerson, useRuns } from '../runs/runs.js';
import { useCanEdit } from '../session/session.js';
import { TaskAnswerBox } from '../tasks/answer-box.js';
import { RetryDialog } from '../tasks/retry-dialog.js';
import { TaskLink } from '../tasks/task-link.js';
import { Button, buttonClass } from '../ui/button.js';
import { showDialog } from '../ui/dialog-host.js';
import { firstLine } from '../ui/format.js';
import { Markdown, MarkdownLine } from '../ui/markdown.js';

const SHOWN = 4;

/** Questions first, then the failures that hold the last run back. */
export function NeedsYou() {
  const scope = useScope();
  const { roadmap, loop } = useRoadmap();
  const tasks = roadmap?.tasks ?? [];
  const failedNow = new Set(loop?.last?.failed);
  const waiting = [
    ...tasks.filter(({ status }) => status === 'blocked'),
    ...tasks.filter(({ id, status }) => status === 'failed' && failedNow.has(id)),
  ];
  const runs = useRuns().data?.items.filter((run) => !scope.run && needsPerson(run)) ?? [];
  const count = waiting.length + runs.length;
  if (count === 0) return null;
  return (
    <section aria-label="Needs you" className="overflow-hidden rounded-lg border border-warn/30">
      <h2 className="flex items-center gap-2 bg-warn-fill/10 px-3 py-1.5 font-semibold text-warn">
        Needs you <span className="font-normal tabular-nums">{count}</span>
      </h2>
      <ul className="divide-y">
        {waiting.slice(0, SHOWN).map((task) => (
          <Item key={task.id} task={task} />
        ))}
        {runs.slice(0, SHOWN).map(({ id, prompt }) => (
          <li key={id} className="flex items-center justify-between gap-3 p-3">
            <p className="truncate font-medium">{firstLine(prompt)}</p>
            <ViewLink href={addressOf('roadmap', { ...scope, run: id })} className={buttonClass()}>
              See its questions
            </ViewLink>
          </li>
        ))}
        {waiting.length > SHOWN && (
          <li className="px-3 py-2">
            <ViewLink
              href={addressOf('roadmap', { ...scope, show: 'attention' })}
              className="text-muted underline"
            >
              List all blocked and failed tasks
            </ViewLink>
          </li>
        )}
      </ul>
    </section>
  );
}

function Item({ task }: { task: Task }) {
  const canEdit = useCanEdit();
  const blocked = task.status === 'blocked';
  return (
    <li className="flex items-center gap-3 p-3">
      <div className="min-w-0 flex-1 space-y-1">
        <div className="font-medium">
          <TaskLink task={task} />
        </div>
        <div className="space-y-2 pl-6 text-soft">
          {blocked ? (
            <Markdown text={task.question ?? task.reason ?? ''} />
          ) : (
            <p className="line-clamp-2 wrap-anywhere">
              <MarkdownLine text={task.reason ?? 'It failed.'} />
            </p>
          )}
          {blocked && <TaskAnswerBox id={task.id} />}
        </div>
      </div>
      {!blocked && canEdit && (
        <Button icon={RotateCw} onClick={() => showDialog(<RetryDialog id={task.id} />)}>
          Retry
        </Button>
      )}
    </li>
  );
}
