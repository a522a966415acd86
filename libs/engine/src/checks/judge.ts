import type { CheckRecord } from '../state/attempt-record.js';
import { detectCommands } from './detect.js';
import type { CheckRequest, Judgement } from './judgement.js';
import { withOriginalCheck } from './original.js';
import type { Source } from './source.js';
import { runTrial, type Trial } from './trial.js';

type Finding =
  | { readonly kind: 'verified' | 'unchecked' }
  | { readonly kind: 'could-not-run'; readonly message: string }
  /** `waivable` says what a waiver would excuse. `red` is whether the check fails on the change itself. */
  | { readonly kind: 'failed'; readonly note: string; readonly red: boolean; readonly waivable?: string };

/** Decides whether a change may land, by running the check as it stood before the attempt. */
export async function judge(request: CheckRequest): Promise<Judgement> {
  const checks: CheckRecord[] = [];
  const finding = await examine(request, checks);
  const advisory = request.config.checks === 'advisory';
  const accepted = { kind: 'accepted', checks, red: false, warnings: [] } as const;
  switch (finding.kind) {
    case 'verified':
    case 'unchecked':
      return { ...accepted, verdict: finding.kind };
    case 'could-not-run':
      return advisory
        ? { ...accepted, verdict: 'unchecked', warnings: [finding.message] }
        : { ...finding, checks };
    case 'failed': {
      const { note, red, waivable } = finding;
      const waived = { ...accepted, verdict: 'waived', red } as const;
      if (waivable && request.waiver)
        return { ...waived, warnings: [`${waivable} Waived: ${request.waiver}`] };
      if (advisory) return { ...waived, warnings: [`${note.split('\n')[0]} Checks are advisory.`] };
      const wayOut = `\n${waivable} If that is right for this task, end with: lemming complete --waive "reason"`;
      return { kind: 'rejected', checks, note: waivable ? note + wayOut : note };
    }
  }
}

async function examine(request: CheckRequest, checks: CheckRecord[]): Promise<Finding> {
  const { subject, config } = request;
  const at = (side: 'base' | 'commit'): Source =>
    'folder' in subject ? subject : { workspace: subject.workspace, commit: subject.change[side] };
  const earlier = (await detectCommands(at('base'), config)).check;
  const command = earlier ?? (await detectCommands(at('commit'), config)).check;
  if (!command) return { kind: 'unchecked' };

  const run = async (on: CheckRecord['on'], source: Source): Promise<Trial> => {
    const trial = await runTrial(request, source, { command, on });
    checks.push(trial.record);
    return trial;
  };
  const baseline = async () => (earlier && 'change' in subject ? run('baseline', at('base')) : undefined);
  const current = await run('current', at('commit'));
  const { result, output } = current.record;
  const failed = { kind: 'failed', red: true, note: `The check \`${command}\` failed.\n${output}` } as const;

  if (result === 'could-not-run') {
    const ranBefore = (await baseline())?.record.result ?? 'could-not-run';
    if (ranBefore !== 'could-not-run') return failed;
    const message =
      `The check \`${command}\` could not run: ${output.split('\n').slice(-3).join(' ')} ` +
      'Set `lemming config set setup CMD`, name an image that has the tools, or `lemming config set check off`.';
    return { kind: 'could-not-run', message };
  }
  if (result === 'failed') {
    const before = config.check === undefined ? await baseline() : undefined;
    if (before?.record.result !== 'failed') return failed;
    const added = current.failures.filter((name) => !before.failures.includes(name));
    return added.length > 0
      ? {
          ...failed,
          note: `${failed.note}\nThese did not fail before the task: ${added.slice(0, 20).join(', ')}`,
        }
      : { ...failed, waivable: 'The check already failed before this task.' };
  }

  const passed = { kind: result === 'passed' ? 'verified' : 'unchecked' } as const;
  if (!earlier || 'folder' in subject) return passed;
  const original = await withOriginalCheck(subject.workspace, subject.change, command);
  if (!original) return passed;
  const old = (await run('original', { workspace: subject.workspace, commit: original.commit })).record;
  if (old.result === 'no-tests' || (old.result === 'passed' && result === 'passed')) return passed;
  const paths = original.paths.slice(0, 10).join(', ');
  return {
    kind: 'failed',
    red: false,
    note:
      result === 'no-tests'
        ? `The check \`${command}\` no longer runs any test.`
        : `The check \`${command}\` fails with the tests as they were before this task.\n${old.output}`,
    waivable: `The task changed the check or existing tests (${paths}).`,
  };
}
