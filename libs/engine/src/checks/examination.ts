import { listPaths } from '../attempt/seal.js';
import { isDetected } from './detect.js';
import type { CheckRequest } from './judgement.js';
import { isChangesFault, remedyFor } from './obstacles.js';
import { type Original, withOriginalCheck } from './original/original.js';
import { type Reach, reachOf } from './original/reach.js';
import { KNOWN_RUNNER, newFailures, testsRun } from './output/report.js';
import type { Source } from './source.js';
import type { Toolchain } from './toolchains/toolchain.js';
import { runTrial, type Trial } from './trial.js';

export type Finding =
  | { readonly kind: 'verified' | 'unchecked'; readonly warning?: string }
  | { readonly kind: 'could-not-run'; readonly message: string }
  | {
      readonly kind: 'failed';
      readonly headline: string;
      readonly output?: string;
      /** The check fails on the change itself, and not just as it was before. */
      readonly red: boolean;
      /** What a waiver would excuse, if one may. */
      readonly waivable?: string;
    };

/** One of a project's checks, held against one change. */
export class Examination {
  readonly trials: Trial[] = [];

  constructor(
    private readonly request: CheckRequest,
    private readonly toolchain: Toolchain,
    /** There is no `before` for `--in-place`. */
    private readonly versions: { readonly before?: Source; readonly after: Source },
  ) {}

  async finding(): Promise<Finding> {
    const current = await this.run('current', this.versions.after);
    if (current?.result === 'could-not-run') return this.whoseFault(current);
    // A command that a person set must succeed, even where it fails for want of tests.
    const failed = isDetected(this.request.config) ? current?.result === 'failed' : !current?.exitedWell;
    return current && failed ? this.failure(current) : this.unlessWeakened(current);
  }

  private async whoseFault(current: Trial): Promise<Finding> {
    const baseline = this.versions.before && (() => this.baseline({ fresh: true }));
    return (await isChangesFault(current, baseline))
      ? failureOf(current, 'could not run on this change')
      : { kind: 'could-not-run', message: remedyFor(current) };
  }

  /** A detected check may have been red already. Nobody vouched for it, so that can be waived. */
  private async failure(current: Trial): Promise<Finding> {
    const failure = failureOf(current, current.result === 'no-tests' ? 'found no tests' : 'failed');
    const { config, waiver } = this.request;
    const before = isDetected(config) ? await this.baseline({ fresh: waiver !== undefined }) : undefined;
    if (before?.result !== 'failed') return failure;
    const worse = (why: string): Finding => ({
      ...failure,
      headline: `${failure.headline}\nIt failed before this task too, but ${why}.`,
    });

    const added = newFailures(current, before);
    if (added.length > 0) return worse(`these failures are new: ${listPaths(added)}`);
    const paths = (await this.original())?.paths;
    const stopsEarly =
      (before.failures.length > 0 && current.failures.length === 0) ||
      (!paths && (current.tally?.passed ?? 0) < (before.tally?.passed ?? 0));
    if (stopsEarly) return worse('fewer tests pass now');
    const also = paths ? ` The task also changed the check or existing tests: ${listPaths(paths)}.` : '';
    return {
      ...failure,
      waivable: `The check already failed before this task, and shows no new failure.${also}`,
    };
  }

  /** `current` passed, found no tests, or is gone. The tests that were there before must still run, and pass. */
  private async unlessWeakened(current: Trial | undefined): Promise<Finding> {
    const reach = await this.reach();
    const { after } = this.versions;
    if (!reach || !('workspace' in after)) return onItsOwn(current);
    const original = await this.original();
    const old = original ? await this.run('original', { ...after, commit: original.commit }) : current;
    const passes = old?.result === 'passed' || (old?.onlyCoverage === true && !original?.redefined);
    const bothPass = passes && current?.result === 'passed';
    const paths = listPaths(original?.paths ?? []);
    const redefined = original?.redefined
      ? `The task changed how the check runs, in ${paths}. The old way passes too.`
      : undefined;
    // The run before the change is mostly known from the last task. It is made only where it can tell something.
    if (bothPass && !old.tally && !KNOWN_RUNNER.test(reach.text))
      return { kind: 'verified', warning: redefined };

    const before = await this.baseline();
    if (!before || before.result === 'no-tests') return onItsOwn(current);
    const weakened = (what: string, output?: string): Finding => ({
      kind: 'failed',
      headline: `The check \`${before.command}\` ${what}.`,
      output,
      red: false,
      waivable: original
        ? `The task changed the check or existing tests: ${paths}.`
        : 'The task keeps tests from counting.',
    });
    if (old && !passes && old.result !== 'no-tests')
      return weakened('fails with its definition and tests as they were before this task', old.output);
    if (before.result === 'could-not-run') return onItsOwn(current);
    if (!bothPass) return weakened('no longer runs any test', current?.output);

    // Which tests run may depend on the machine and the day, so only a new count can tell against a change.
    const objection = (to: Trial): string | undefined =>
      lostTests(old, to) ?? hiddenFailures(old, to) ?? hiddenFailures(current, to);
    const counted = (before.reused && objection(before) && (await this.baseline({ fresh: true }))) || before;
    const what = objection(counted);
    if (what) return weakened(what, old.output);
    const dropped = lostTests(current, counted);
    return {
      kind: 'verified',
      warning: dropped ? `The check \`${current.command}\` ${dropped}. The old ones still pass.` : redefined,
    };
  }

  /** Undefined if there was no such check before the change. */
  private async reach(): Promise<Reach | undefined> {
    const { before } = this.versions;
    const command = before && (await this.toolchain.check(before));
    return before && command ? reachOf(before, command) : undefined;
  }

  private async original(): Promise<Original | undefined> {
    const { subject } = this.request;
    const reach = await this.reach();
    return reach && 'change' in subject
      ? withOriginalCheck(subject.workspace, subject.change, reach)
      : undefined;
  }

  private baseline({ fresh } = { fresh: false }): Promise<Trial | undefined> {
    const { subject } = this.request;
    // With no change, the run that was just made is the baseline.
    if ('change' in subject && subject.change.files.length === 0) return Promise.resolve(this.trials[0]);
    return this.run('baseline', this.versions.before, fresh);
  }

  private async run(on: Trial['on'], source: Source | undefined, fresh = false): Promise<Trial | undefined> {
    const command = source && (await this.toolchain.check(source));
    if (!source || !command) return undefined;
    const trial = await runTrial(this.request, source, { command, on, fresh });
    this.trials.push(trial);
    return trial;
  }
}

const failureOf = ({ command, output }: Trial, what: string) =>
  ({ kind: 'failed', headline: `The check \`${command}\` ${what}.`, output, red: true }) as const;

/** For a check that did not fail, and has no earlier run to be compared with. */
function onItsOwn(current: Trial | undefined): Finding {
  if (current?.result !== 'passed') return { kind: 'unchecked' };
  const hidden = hiddenFailures(current, undefined);
  return hidden
    ? { kind: 'unchecked', warning: `The check \`${current.command}\` ${hidden}.` }
    : { kind: 'verified' };
}

function lostTests(now: Trial, before: Trial): string | undefined {
  if (testsRun(now) >= testsRun(before)) return undefined;
  return `ran ${testsRun(before)} tests before this task, and ${now.tally ? `runs ${testsRun(now)}` : 'reports none'} now`;
}

/** A passing run may print failures of its own accord, as the tests of a test tool do. It did so before too. */
function hiddenFailures({ tally }: Trial, before: Trial | undefined): string | undefined {
  const usual = before?.exitedWell ? (before.tally?.failed ?? 0) : 0;
  return tally && tally.failed > usual
    ? `exits with 0 though ${tally.failed} of its tests failed`
    : undefined;
}
