import type { Project } from '@lemming/roadmap/project.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { secondsOf } from '../attempt/outcome.js';
import { sumAccounts, tokensOf } from '../state/account.js';
import { readRun } from '../state/run-state.js';
import { readAttempts } from '../state/task-files.js';
import { type Report, type ReportTask, reportSchema } from './report-schema.js';

export { type Report, reportSchema };

/** A night may hold several runs, so the report reaches this far back from the start of the newest. */
const NIGHT = 24 * 3600;
const MOST_TASKS = 500;

export async function buildReport(project: Project): Promise<Report> {
  const { tasks } = await project.store.read();
  const run = readRun(project);
  const since = (run?.started_at ?? 0) - NIGHT;
  const tried = tasks.filter((task) => task.status !== 'pending' || task.last_started_at !== undefined);
  const recent = tried.filter((task) => task.status === 'blocked' || timeOf(task) >= since);
  const kept = new Set(
    recent.toSorted((a, b) => rank(a) - rank(b) || timeOf(b) - timeOf(a)).slice(0, MOST_TASKS),
  );
  const rows = recent
    .filter((task) => kept.has(task))
    .sort((a, b) => rank(a) - rank(b))
    .map((task) => rowOf(project, task));

  const metered = rows.filter(({ tokens, cost }) => tokens !== undefined || cost !== undefined);
  const worked = rows.filter((row) => row.attempts.length > 0 || metered.includes(row));
  const sum = (part: 'seconds' | 'tokens' | 'cost'): number =>
    rows.reduce((total, row) => total + (row[part] ?? 0), 0);
  return {
    run,
    tasks: rows,
    earlier: tried.length - rows.length,
    left: tasks.length - tried.length,
    totals: {
      seconds: sum('seconds'),
      tokens: metered.length > 0 ? sum('tokens') : undefined,
      cost: metered.length > 0 && worked.every(({ cost }) => cost !== undefined) ? sum('cost') : undefined,
    },
  };
}

const timeOf = (task: Task): number => task.completed_at ?? task.last_started_at ?? 0;
const SETTLED = 4;

function rank({ status, verdict, reason }: Task): number {
  if (status === 'completed' && verdict === 'waived') return 0;
  if (status === 'blocked') return 1;
  if (status === 'failed') return 2;
  return status === 'pending' && reason ? 3 : SETTLED;
}

function rowOf(project: Project, task: Task): ReportTask {
  const records = readAttempts(project, task.id);
  // The roadmap has the figures only of attempts that ended while they held their task.
  const account = sumAccounts(records);
  return reportSchema.shape.tasks.element.parse({
    ...task,
    ...(account.usage && { tokens: tokensOf(account), cost: account.usage.cost }),
    needs_person: rank(task) < SETTLED,
    seconds: records.length > 0 ? Number(secondsOf(records).toFixed(3)) : (task.run_time ?? 0),
    files_changed: records.findLast(({ change }) => change)?.change?.files.length ?? 0,
    attempts: records,
  });
}
