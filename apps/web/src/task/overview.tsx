import type { AttemptRecord } from '@lemming/engine/state/attempt-record.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { useScope } from '../address/address.js';
import { useRead } from '../data/calls.js';
import { useRoadmap } from '../data/live-roadmap.js';
import { TaskLink } from '../tasks/task-link.js';
import { firstLine, formatCost, formatTokens, restOf } from '../ui/format.js';
import { Markdown } from '../ui/markdown.js';
import { Notice } from '../ui/notice.js';
import { Facts, Section } from '../ui/section.js';
import { Ago } from '../ui/time.js';
import { AttemptList } from './attempt-list.js';
import { ConfidenceView } from './confidence.js';
import { Notes } from './notes.js';

const TITLE_FITS = 100;

export function Overview({ task, attempts }: { task: Task; attempts: AttemptRecord[] }) {
  const body = firstLine(task.description).length > TITLE_FITS ? task.description : restOf(task.description);
  const brief = useRead('getBrief', { ...useScope(), id: task.id }).data?.text;
  const { message, confidence } = attempts.at(-1) ?? {};
  return (
    <div className="grid grid-cols-1 gap-x-10 gap-y-7 pt-1 lg:grid-cols-[minmax(0,1fr)_17rem]">
      <div className="space-y-7">
        {body && <Markdown text={body} className="text-base" />}
        {brief && (
          <Section title="Brief">
            <Markdown text={brief} />
          </Section>
        )}
        {task.criteria?.length ? (
          <Section title="Success criteria">
            <ul className="list-disc space-y-1 pl-5 wrap-anywhere marker:text-muted">
              {task.criteria.map((criterion, index) => (
                <li key={index}>{criterion}</li>
              ))}
            </ul>
          </Section>
        ) : null}
        {task.warnings?.map((warning, index) => (
          <Notice key={index} tone="warn">
            {warning}
          </Notice>
        ))}
        {message && (
          <Section title="The agent’s summary">
            <Markdown text={message} />
          </Section>
        )}
        {attempts.length > 0 && <AttemptList attempts={attempts} />}
        {confidence && <ConfidenceView confidence={confidence} />}
        <Notes task={task} />
      </div>
      <Details task={task} attempts={attempts} />
    </div>
  );
}

function Details({ task, attempts }: { task: Task; attempts: AttemptRecord[] }) {
  const tasks = useRoadmap().roadmap?.tasks ?? [];
  const last = attempts.at(-1);
  const code = (text?: string) =>
    text && (
      <code title={text} className="line-clamp-3 text-xs/5">
        {text}
      </code>
    );
  const links = (ids: readonly string[]) =>
    tasks.filter(({ id }) => ids.includes(id)).map((other) => <TaskLink key={other.id} task={other} />);
  const total = (key: 'input' | 'output' | 'cached') =>
    formatTokens(attempts.reduce((sum, { usage }) => sum + (usage?.[key] ?? 0), 0));
  const parent = links([task.parent ?? '']);
  return (
    <Section title="Details">
      <Facts
        facts={{
          'Waits for': task.needs
            ? task.needs.length
              ? links(task.needs)
              : 'Nothing'
            : 'All tasks above it',
          'Added by': parent.length > 0 && parent,
          Kind: task.category,
          Runner: code(last?.runner ?? task.runner),
          Model: code(last?.model ?? task.model),
          Worker: last?.worker,
          Check: code(task.check),
          Commit: code(task.commit?.slice(0, 10)),
          Cost: last && formatCost(task.cost),
          Tokens: attempts.some(({ usage }) => usage) && (
            <>
              {total('input')} in, {total('output')} out
              <br />
              <span className="text-muted">{total('cached')} cached</span>
            </>
          ),
          Created: task.created_at && <Ago time={task.created_at} />,
          Ended: task.completed_at && <Ago time={task.completed_at} />,
        }}
      />
    </Section>
  );
}
