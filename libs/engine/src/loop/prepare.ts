import { Refusal } from '@lemming/base/refusal.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { openWorkspace } from '@lemming/workspace/open.js';
import type { Target } from '@lemming/workspace/workspace.js';
import type { Run } from './run.js';

/** Makes sure that one of `tasks` could run, and opens the workspace. A refusal here has spent nothing. */
export async function prepare(run: Run, tasks: readonly Pick<Task, 'runner' | 'model'>[]): Promise<void> {
  const { project, options, services, record } = run;
  const refusal = await refusalOfAll(run, tasks);
  if (refusal) throw new Refusal('unavailable', refusal);
  await services.executor.preflight((text) => run.notice(text));
  if (!options.in_place) {
    services.executor.warm(project.key, 'agent');
    const { branch, uncommitted } = options;
    run.workspace = await openWorkspace({ ...project, branch, uncommitted, target: record.target });
    record.target = run.workspace.target;
  }
  // A resume after a crash must find its target.
  run.save();
  services.observe?.({ type: 'run-started', run: record });
  run.notice([run.workspace?.notice, describeTarget(record.target)].filter(Boolean).join(' '));
  run.prepared = true;
}

async function refusalOfAll(
  run: Run,
  tasks: readonly Pick<Task, 'runner' | 'model'>[],
): Promise<string | undefined> {
  let first: string | undefined;
  for (const task of tasks) {
    const runner = await run.runners.pick(task);
    if (runner.kind !== 'unavailable') return undefined;
    first ??= runner.reason;
  }
  return first;
}

function describeTarget(target: Target | undefined): string {
  switch (target?.mode) {
    case 'commits':
      return `Clean checkout: each task lands as one commit on ${target.branch}.`;
    case 'files':
      return `Each task starts from your files as they are, and its change is applied to them, uncommitted.`;
    case 'branch': {
      const leftOut = target.leavesOutChanges ? ' Your uncommitted changes are not part of it.' : '';
      return `Each task lands as one commit on the branch ${target.branch}.${leftOut}`;
    }
    case undefined:
      return 'Working in place: there is no commit, diff or revert, and a failed attempt’s edits stay.';
  }
}
