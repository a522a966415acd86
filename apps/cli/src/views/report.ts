import { formatSeconds } from '@lemming/base/time.js';
import type { Report, ReportTask } from '@lemming/engine/review/report-schema.js';
import { formatSpend, formatTime, MARKS, plural, titleOf } from './format.js';
import { standing, whyLines } from './task.js';

function entryLines(task: ReportTask): string[] {
  const facts = [
    standing(task),
    `${plural(task.files_changed, 'file')} changed${task.commit ? ` in ${task.commit.slice(0, 8)}` : ''}`,
    plural(task.attempts.length, 'attempt'),
    formatSeconds(task.seconds),
    formatSpend(task),
  ];
  return [
    `${MARKS[task.status]} (${task.id}) ${titleOf(task.description, 100)}`,
    `    ${facts.join(', ')}`,
    ...whyLines(task),
  ];
}

export function reportLines({ run, tasks, earlier, left, totals }: Report): string[] {
  const section = (title: string, some: readonly ReportTask[]): string[] =>
    some.length > 0 ? [`${title}:`, ...some.flatMap(entryLines), ''] : [];
  const rest = [left > 0 && `${left} not yet tried`, earlier > 0 && `${earlier} earlier not shown`].filter(
    Boolean,
  );
  const total = `${plural(tasks.length, 'task')}, ${formatSeconds(totals.seconds)}, ${formatSpend(totals)}`;
  return [
    ...section(
      'Needs you',
      tasks.filter((task) => task.needs_person),
    ),
    ...section(
      'Worked on',
      tasks.filter((task) => !task.needs_person),
    ),
    `${[tasks.length > 0 ? `Total: ${total}` : 'Nothing has been worked on yet', ...rest].join('; ')}.`,
    ...(run
      ? [
          `Last run: started ${formatTime(run.started_at)}, ${run.end ?? 'not ended'}. ${run.reason ?? ''}`.trim(),
        ]
      : []),
  ];
}
