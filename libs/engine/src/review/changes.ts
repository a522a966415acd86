import { loadOperator } from '@lemming/base/operator.js';
import { redact, secretsIn } from '@lemming/base/redact.js';
import { Refusal } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { addProgress, patchTask } from '@lemming/roadmap/transitions.js';
import { openWorkspace } from '@lemming/workspace/open.js';
import type { FileChange, Target, Workspace } from '@lemming/workspace/workspace.js';
import { subjectOf } from '../attempt/commit-message.js';
import { findRun } from '../runs/side-runs.js';
import { readAttempts, writeAttempt } from '../state/task-files.js';

const DIFF_BYTES = 8 * 2 ** 20;

export interface TaskDiff {
  readonly patch: string;
  readonly cut: boolean;
  readonly files: readonly FileChange[];
  /** False for work that is only saved, such as a failed task's. */
  readonly landed: boolean;
}

/** A completed task's change as it landed; for any other task, its saved work. */
export async function taskDiff(project: Project, task: Task): Promise<TaskDiff> {
  const record = readAttempts(project, task.id).findLast(({ outcome, work }) => outcome === 'landed' || work);
  if (!record?.base) return { patch: '', cut: false, files: [], landed: false };
  const { base, work = base } = record;
  const landed = record.outcome === 'landed';
  return withWorkspace(project, undefined, async (workspace) => {
    const change =
      (landed && record.change) || (await workspace.seal(base, work, { protect: [], secrets: [] }));
    const { patch, cut } = await workspace.diff(change, DIFF_BYTES);
    // Work that holds a secret does not land, but it is saved.
    return {
      patch: landed ? patch : redact(patch, secretsIn(loadOperator().env)),
      cut,
      files: change.files,
      landed,
    };
  });
}

/** Undoes a task's change where it landed. The task becomes cancelled, so that no run does it again unasked. */
export async function revertTask(project: Project, task: Task): Promise<{ commit?: string }> {
  const record = readAttempts(project, task.id).findLast(
    ({ outcome, reverted_at }) => outcome === 'landed' && !reverted_at,
  );
  const change = record?.change;
  if (!record || !change?.files.length)
    throw new Refusal('conflict', `Task ${task.id} has no landed change to revert.`);
  if (task.status === 'in_progress')
    throw new Refusal('conflict', `Task ${task.id} is running. Cancel it first.`);

  const merged = project.run !== undefined && findRun(project, project.run).result === 'merged';
  const branch = record.target?.mode === 'branch' && !merged ? record.target : undefined;
  // Once the user has checked that branch out, or merged and deleted it, the change is in their own files.
  const target =
    branch && (await withWorkspace(project, branch, (workspace) => workspace.hold())) ? undefined : branch;
  const message = `Revert "${subjectOf(task.description)}"\n\nLemming-Task: ${task.id}`;
  const reverted = await withWorkspace(project, target, (workspace) =>
    workspace.revert(change, { key: `revert-${record.id}`, message }),
  );
  writeAttempt(project, { ...record, reverted_at: now() });
  await project.store.update((roadmap) => {
    const noted = addProgress(
      roadmap,
      task.id,
      `Its change was reverted${reverted.commit ? ` by ${reverted.commit.slice(0, 12)}` : ''}.`,
    );
    return patchTask(noted, task.id, {
      status: 'cancelled',
      verdict: undefined,
      waiver: undefined,
      commit: undefined,
    });
  });
  return reverted;
}

export async function withWorkspace<T>(
  project: Project,
  target: Target | undefined,
  work: (workspace: Workspace) => Promise<T>,
): Promise<T> {
  const workspace = await openWorkspace({ ...project, target });
  try {
    return await work(workspace);
  } finally {
    await workspace.close();
  }
}
