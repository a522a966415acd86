import type { Output } from '@lemming/commands/catalog.js';
import type { RunView } from '@lemming/engine/state/run-record.js';
import {
  formatCounts,
  formatSpend,
  formatTime,
  headline,
  MARKS,
  NO_TASKS,
  plural,
  titleOf,
} from './format.js';
import { standing, whyLines } from './task.js';

type Overview = Output<'getRoadmap'>;
type Row = Overview['tasks'][number];

export function overviewLines(roadmap: Overview, { brief }: { brief?: boolean }): string[] {
  const { tasks, counts, spend, context } = roadmap;
  const total = Object.values(counts).reduce((sum, count) => sum + count, 0);
  const head = [...loopLines(roadmap.loop), ...(context && !brief ? [`Context: ${titleOf(context)}`] : [])];
  if (total === 0) return [...head, NO_TASKS];

  // Without `needs` every task is a wave of its own, which says nothing.
  const showWaves = tasks.some((task) => task.needs);
  const verdicts = formatCounts(roadmap.verdicts);
  const hidden = total - tasks.length;
  return [
    ...head,
    '',
    ...tasks.flatMap((task) => rowLines(task, { brief, showWaves, running: roadmap.loop.running })),
    '',
    `${plural(total, 'task')}: ${formatCounts(counts)}.${hidden > 0 ? ` Use -v for the ${hidden} not shown.` : ''}`,
    ...(verdicts ? [`Verdicts: ${verdicts}.`] : []),
    ...(spend.tokens > 0 ? [`Spend: ${formatSpend(spend)}.`] : []),
  ];
}

function loopLines({ running, stopping, last, waits }: RunView): string[] {
  return [
    `Loop Status: ${running ? 'Running' : 'Idle'}${stopping ? ' (stopping)' : ''}`,
    ...(running && last?.paused ? [`Paused: ${last.paused}`] : []),
    ...(!running && last?.reason ? [`Last run: ${last.reason}`] : []),
    ...waits.map(
      (wait) => `Waiting: ${wait.runner} until ${formatTime(wait.until)} (${headline(wait.reason)})`,
    ),
  ];
}

function rowLines(
  task: Row,
  { brief, showWaves, running }: { brief?: boolean; showWaves: boolean; running: boolean },
): string[] {
  const tags = [
    task.status === 'completed' && standing(task),
    task.status === 'in_progress' &&
      (running ? `attempt ${task.attempts}` : 'interrupted; `lemming run` goes on'),
    showWaves && task.wave !== undefined && `wave ${task.wave}`,
    task.needs?.length && `needs ${task.needs.join(' ')}`,
  ].filter(Boolean);
  const row = [
    `${MARKS[task.status]} (${task.id})`,
    task.parent && `[parent:${task.parent}]`,
    !brief && titleOf(task.description),
    tags.length > 0 && `[${tags.join(', ')}]`,
  ];
  return [row.filter(Boolean).join(' '), ...(brief ? [] : whyLines(task))];
}
