import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { hasCode, messageOf, Refusal } from '@lemming/base/refusal.js';
import { headOf, lastInCommon, pushBranch } from '@lemming/workspace/branches.js';
import type { Workspace } from '@lemming/workspace/workspace.js';
import { subjectOf } from '../attempt/commit-message.js';
import { listPaths } from '../attempt/seal.js';
import type { Run } from '../loop/run.js';
import { withWorkspace } from '../review/changes.js';
import type { SideRun } from '../state/run-record.js';
import { isRed } from './validate.js';

type Origin = NonNullable<SideRun['origin']>;
type Branched = SideRun & { readonly branch: string; readonly origin: Origin };

/** Hands over the run's branch. A `reason` with no new phase means that it stays where it is for now. */
export async function finish(run: Run, side: Branched, workspace: Workspace): Promise<Partial<SideRun>> {
  const tip = await workspace.snapshot();
  if (tip === side.origin.commit) return { phase: 'done', result: 'no-change' };
  const { finish: how = 'merge' } = side.options;
  if (how === 'branch') return { phase: 'done', result: 'branch' };
  if (side.red && run.roadmap.last.config.checks === 'gate')
    return { reason: 'The check fails on the result, so it is not handed over.' };
  if (how === 'pull-request')
    return { phase: 'done', result: how, pull_request: await openPullRequest(run, side) };

  const { branch } = side.origin;
  const checkedOut = (await headOf(run.project.folder))?.branch === branch;
  const target = checkedOut
    ? ({ mode: 'commits', branch } as const)
    : ({ mode: 'branch', branch, leavesOutChanges: false } as const);
  return withWorkspace(run.project, target, (starting) => merge(run, side, starting, tip));
}

async function merge(run: Run, side: Branched, starting: Workspace, tip: string): Promise<Partial<SideRun>> {
  const { origin } = side;
  for (;;) {
    run.signal.throwIfAborted();
    const onto = await starting.snapshot();
    // A person who resolves a clash merges one branch into the other, and only what came after that is new.
    const base = await lastInCommon(run.project.folder, { since: origin.commit, tips: [tip, onto] });
    const { conflicts, ...merged } = await starting.rebase({ base, commit: tip }, onto);
    if (conflicts.length > 0)
      return {
        reason: `${origin.branch} has moved, and clashes with the result in ${listPaths(conflicts)}.`,
      };
    const red = onto === origin.commit ? side.red : await isRed(run, starting, merged.commit);
    if (red && run.roadmap.last.config.checks === 'gate') {
      return { reason: `${origin.branch} has moved, and the check fails on it together with the result.` };
    }
    const landing = await starting.landBranch(
      side.branch,
      merged,
      `Merge ${side.branch}\n\n${subjectOf(side.prompt)}`,
    );
    if (landing.kind === 'landed') return { phase: 'done', result: 'merged', red };
    if (landing.kind === 'held') return { reason: landing.reason };
  }
}

async function openPullRequest(run: Run, side: Branched): Promise<string> {
  const { folder } = run.project;
  await pushBranch(folder, side.branch);
  const gh = (args: string[], input = '') => {
    const call = promisify(execFile)('gh', args, {
      cwd: folder,
      env: run.services.operator.env,
      signal: run.signal,
    });
    call.child.stdin?.on('error', () => undefined).end(input);
    return call.then(({ stdout }) => stdout.trim());
  };
  const tasks = run.roadmap.last.tasks.map(
    ({ description, verdict, status }) => `- ${subjectOf(description)} (${verdict ?? status})`,
  );
  const body = [side.prompt.slice(0, 20_000), tasks.join('\n'), ...side.warnings].join('\n\n');
  try {
    // A resumed run may have opened it already.
    const open = await gh(['pr', 'list', `--head=${side.branch}`, '--json=url', '--jq=.[0].url // empty']);
    return (
      open ||
      (await gh(
        [
          'pr',
          'create',
          `--base=${side.origin.branch}`,
          `--head=${side.branch}`,
          `--title=${subjectOf(side.prompt)}`,
          '--body-file=-',
        ],
        body,
      ))
    );
  } catch (cause) {
    const why = hasCode(cause, 'ENOENT')
      ? 'Install the GitHub CLI, `gh`.'
      : messageOf(cause).trim().split('\n').at(-1);
    throw new Refusal(
      'unavailable',
      `The branch is pushed, but no pull request was opened. ${why} Then resume the run.`,
      { cause },
    );
  }
}
