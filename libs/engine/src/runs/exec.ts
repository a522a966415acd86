import { runProject } from '@lemming/roadmap/locate.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { addTask, newTaskId } from '@lemming/roadmap/transitions.js';
import { withRun } from '../loop/open-run.js';
import { prepareAndWork, summarize } from '../loop/run-roadmap.js';
import type { RunResult } from '../loop/run.js';
import type { RunSummary, Services } from '../services.js';
import type { SideRun } from '../state/run-record.js';
import { readAttempts } from '../state/task-files.js';
import { createRun, newRunId } from './create.js';
import { profileOf } from './profile.js';
import { findRun, saveRun } from './side-runs.js';

export interface ExecRequest {
  readonly prompt: string;
  readonly options: SideRun['options'];
  readonly kind?: 'exec' | 'chat';
  readonly conversationFile?: string;
}

export interface ExecResult {
  readonly run: SideRun;
  readonly summary: RunSummary;
  readonly task?: Task;
  /** The agent's closing message. */
  readonly message?: string;
  /** The task is completed, and the check is not red. */
  readonly ok: boolean;
}

/** One task, with no roadmap of the user's. */
export function createExec(
  project: Project,
  { prompt, options, kind = 'exec' }: ExecRequest,
): Promise<SideRun> {
  const fields = {
    id: newRunId(prompt),
    kind,
    prompt,
    phase: 'implement',
    options: { ...options, retries: options.retries ?? 1 },
  } as const;
  return createRun(project, fields, (roadmap) =>
    addTask(roadmap, { id: newTaskId(roadmap), description: prompt }),
  );
}

/** Starts or resumes it. */
export async function runExec(
  project: Project,
  runId: string,
  services: Services,
  signal: AbortSignal,
  conversationFile?: string,
): Promise<ExecResult> {
  const side = findRun(project, runId);
  const own = runProject(project, side.id);
  const profile = { ...profileOf(side), conversationFile };
  const run = await withRun(
    {
      project: own,
      options: { ...side.options, resume: true },
      services,
      signal,
      profile,
      beforeEnd: ({ roadmap }, result) =>
        saveRun(project, { ...side, ...endOf(roadmap.last.tasks[0], result) }),
    },
    prepareAndWork,
  );

  const [task] = run.roadmap.last.tasks;
  const records = task ? readAttempts(own, task.id) : [];
  return {
    run: findRun(project, side.id),
    summary: summarize(run),
    task,
    message: records.findLast(({ message }) => message)?.message,
    ok: run.record.end === 'finished' && task?.status === 'completed' && !records.at(-1)?.red,
  };
}

/** Only a run whose task was completed is done with no reason. */
function endOf(task: Task | undefined, { end, reason }: RunResult): Pick<SideRun, 'phase' | 'reason'> {
  if (end !== 'finished' && end !== 'failed') return { phase: 'implement', reason };
  if (task?.status === 'completed') return { phase: 'done', reason };
  return { phase: 'done', reason: task?.reason ?? `The task ended as ${task?.status ?? 'deleted'}.` };
}

export async function execTask(
  project: Project,
  request: ExecRequest,
  services: Services,
  signal: AbortSignal,
): Promise<ExecResult> {
  const { id } = await createExec(project, request);
  return runExec(project, id, services, signal, request.conversationFile);
}
