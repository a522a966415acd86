import { formatSeconds } from '@lemming/base/time.js';
import { totalsOf } from '@lemming/commands/totals.js';
import type { RunEvent, RunSummary } from '@lemming/engine/services.js';
import { tokensOf } from '@lemming/engine/state/account.js';
import type { AttemptRecord, Outcome, TranscriptEntry } from '@lemming/engine/state/attempt-record.js';
import type { SideRun } from '@lemming/engine/state/run-record.js';
import type { Status, Task } from '@lemming/roadmap/schema.js';
import { formatCounts, formatSpend, headline, MARKS, NO_TASKS, plural, titleOf } from '../views/format.js';
import { standing, whyLines } from '../views/task.js';

// Scripts written for lemming-cli match the wording of some of these lines; the tests pin them.

const OUTCOMES: Record<Exclude<Outcome, 'landed'>, string> = {
  'gave-up': 'The agent gave up',
  blocked: 'Needs a person',
  'no-result': 'The agent reported no result',
  'check-failed': 'The check failed',
  conflict: 'The change clashed with another',
  'timed-out': 'Out of time',
  stalled: 'The agent stalled',
  'over-budget': 'Over budget',
  cancelled: 'Cancelled',
  limited: 'Hit a usage limit',
  interrupted: 'Interrupted',
  crashed: 'The sandbox or its worker died',
  'provider-trouble': 'The model provider failed',
  'setup-problem': 'Could not run',
};

export function startLine({ task, attempt, of }: Extract<RunEvent, { type: 'attempt-started' }>): string {
  return `[${task.id}] Attempt ${attempt.number}/${of}: ${titleOf(task.description)}`;
}

export function endLine({ task, outcome = 'interrupted', verdict, reason, request }: AttemptRecord): string {
  if (outcome === 'landed') return `[${task}] Task completed successfully! (${verdict ?? 'unchecked'})`;
  // This reason says what failed in its first line, and the rest is output for the next attempt.
  if (outcome === 'check-failed' && reason) return `[${task}] ${headline(reason.split('\n')[0] ?? '')}`;
  const why = outcome === 'blocked' && request?.kind === 'ask' ? request.question : reason;
  return `[${task}] ${OUTCOMES[outcome]}${why ? `: ${headline(why)}` : '.'}`;
}

/** What an agent is doing, in one line. */
export function activityLine(event: TranscriptEntry['event']): string | undefined {
  if (event.type === 'step') return headline(event.title);
  if (event.type === 'tool-call') return headline(`${event.name} ${event.input}`);
  if (event.type === 'trouble') return headline(event.message);
  return ('text' in event && headline(event.text)) || undefined;
}

function resultLines(task: Task): string[] {
  const tags = [
    standing(task),
    task.attempts > 1 && plural(task.attempts, 'attempt'),
    task.run_time && formatSeconds(task.run_time),
    task.commit?.slice(0, 8),
  ];
  return [
    `${MARKS[task.status]} (${task.id}) ${titleOf(task.description, 80)} [${tags.filter(Boolean).join(', ')}]`,
    ...whyLines(task),
  ];
}

export function summaryLines({ run, tasks, left }: RunSummary): string[] {
  const { counts, verdicts } = totalsOf(tasks);
  const { pending: _, in_progress: __, ...ended } = counts;
  const totals = [
    formatCounts({ ...ended, completed: 0, ...verdicts, left }),
    formatSeconds(run.seconds),
    formatSpend({ tokens: tokensOf(run), cost: run.usage?.cost }),
  ];
  const total = `Total: ${totals.filter(Boolean).join('; ')}.`;
  return tasks.length > 0 ? ['', ...tasks.flatMap(resultLines), '', total] : [];
}

/** For a loop that left nothing to do. `counts` are those of the whole roadmap. */
export function finishedLine(counts: Readonly<Record<Status, number>>): string {
  if (Object.values(counts).every((count) => count === 0)) return NO_TASKS;
  if (counts.failed + counts.cancelled === 0) return 'All tasks completed!';
  if (counts.failed === 0) return `Nothing is left to run: ${formatCounts(counts)}.`;
  return `Nothing is left to run, but ${plural(counts.failed, 'task')} failed earlier. See \`lemming status\`.`;
}

export function unfinishedLines({ run, tasks }: RunSummary): string[] {
  const aborting = run.end === 'failed' && !run.options.keep_going ? ' Aborting run.' : '';
  const failures = tasks.filter((task) => task.status === 'failed');
  return [
    ...failures.map((task) => `Task ${task.id} failed after ${task.attempts} attempts.${aborting}`),
    run.reason ?? 'Stopped. The work so far is saved, and the next run goes on from it.',
  ];
}

export function sideRunLines(run: SideRun): string[] {
  return [...run.warnings.map((warning) => `Warning: ${warning}`), ...nextSteps(run)];
}

function nextSteps({
  id,
  kind,
  phase,
  result,
  reason,
  questions,
  branch,
  origin,
  pull_request,
}: SideRun): string[] {
  const resume = `\`lemming auto --resume ${id}\``;
  if (kind !== 'auto') return reason ? [reason] : [];
  if (phase === 'clarify') {
    const numbered = questions.map((question, index) => `${index + 1}. ${question}`);
    return ['The planner asks:', ...numbered, `Reply with \`lemming answer ${id} TEXT\`, then ${resume}.`];
  }
  if (phase === 'planned')
    return [`Planned. See the plan with \`lemming --run ${id} status\`, and start it with ${resume}.`];
  if (phase !== 'done') return [...(reason ? [reason] : []), `Stopped at "${phase}". Go on with ${resume}.`];
  const endings = {
    merged: `Merged into ${origin?.branch}.`,
    branch: `The result is on the branch ${branch}.`,
    'pull-request': `Opened ${pull_request}`,
    'no-change': 'No file was changed.',
  };
  return [...(reason ? [reason] : []), ...(result ? [endings[result]] : [])];
}
