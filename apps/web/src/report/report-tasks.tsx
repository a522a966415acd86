import { formatSeconds } from '@lemming/base/time.js';
import type { Report, ReportTask } from '@lemming/engine/review/report-schema.js';
import { StatusBadge, VerdictBadge } from '../tasks/marks.js';
import { TaskLink } from '../tasks/task-link.js';
import { counted, formatCost, formatTokens } from '../ui/format.js';
import { MarkdownLine } from '../ui/markdown.js';
import { Row, Rows, Section } from '../ui/section.js';

const NOT_KNOWN = '–';

function Result({ task: { status, verdict } }: { task: ReportTask }) {
  return status === 'completed' ? (
    <VerdictBadge verdict={verdict ?? 'unchecked'} />
  ) : (
    <StatusBadge status={status} />
  );
}

export function Attention({ tasks }: { tasks: ReportTask[] }) {
  if (tasks.length === 0) return null;
  return (
    <Section title="Needs you">
      <Rows>
        {tasks.map((task) => (
          <Row key={task.id}>
            <div className="min-w-0 flex-1">
              <div className="font-medium">
                <TaskLink task={task} />
              </div>
              <p className="line-clamp-2 pl-6 wrap-anywhere text-muted">
                <MarkdownLine text={task.waiver ?? task.question ?? task.reason ?? ''} />
              </p>
            </div>
            <div className="flex max-sm:hidden">
              <Result task={task} />
            </div>
          </Row>
        ))}
      </Rows>
    </Section>
  );
}

export function TaskTable({ report: { tasks, earlier } }: { report: Report }) {
  return (
    <Section title="Tasks" hint={earlier > 0 && `Without ${counted(earlier, 'earlier task')}.`}>
      <div className="overflow-hidden rounded-lg border">
        <table className="w-full table-fixed text-right tabular-nums [&_:is(td,th)]:px-3">
          <thead className="bg-sunken text-xs text-muted">
            <tr className="h-8 *:font-medium">
              <th className="text-left">Task</th>
              <th className="w-32 text-left max-sm:hidden">Result</th>
              <th className="w-16 max-lg:hidden">Files</th>
              <th className="w-22 max-sm:hidden">Time</th>
              <th className="w-20 max-lg:hidden">Tokens</th>
              <th className="w-22">Cost</th>
            </tr>
          </thead>
          <tbody className="text-soft">
            {tasks.map((task) => (
              <tr key={task.id} className="h-10 border-t">
                <td className="text-left text-ink">
                  <TaskLink task={task} />
                </td>
                <td className="text-left max-sm:hidden">
                  <div className="flex">
                    <Result task={task} />
                  </div>
                </td>
                <td className="max-lg:hidden">{task.files_changed}</td>
                <td className="max-sm:hidden">{task.seconds ? formatSeconds(task.seconds) : NOT_KNOWN}</td>
                <td className="max-lg:hidden">
                  {task.tokens === undefined ? NOT_KNOWN : formatTokens(task.tokens)}
                </td>
                <td>{task.cost === undefined ? NOT_KNOWN : formatCost(task.cost)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </Section>
  );
}
