import type { Verdict } from '@lemming/roadmap/schema.js';
import { listPaths } from '../attempt/seal.js';
import type { CheckRecord } from '../state/attempt-record.js';
import { checksOf } from './detect.js';
import { Examination, type Finding } from './examination.js';
import { changedTests } from './in-place.js';
import type { CheckRequest, Judgement } from './judgement.js';

/** A change gets the first of these that any of its checks gives. */
const VERDICTS: readonly Verdict[] = ['waived', 'verified', 'unchecked'];

/** Decides whether a change may land, and under which verdict. */
export async function judge(request: CheckRequest): Promise<Judgement> {
  const { subject, config } = request;
  const [after, before] =
    'folder' in subject
      ? [subject]
      : [
          { workspace: subject.workspace, commit: subject.change.commit },
          { workspace: subject.workspace, commit: subject.change.base },
        ];
  const checks: CheckRecord[] = [];
  const findings: Finding[] = [];
  for (const toolchain of await checksOf(before ? [before, after] : [after], config)) {
    const examination = new Examination(request, toolchain, { before, after });
    const finding = await examination.finding();
    for (const { command, on, result, output, seconds, reused } of examination.trials)
      checks.push({ command, on, result, output, seconds, reused });
    if (config.checks === 'gate') {
      if (finding.kind === 'could-not-run') return { ...finding, checks };
      if (finding.kind === 'failed' && !isWaived(finding, request))
        return { kind: 'rejected', checks, note: noteOf(finding, request) };
    }
    findings.push(finding);
  }

  const unproven =
    'folder' in subject && subject.marks ? await changedTests(subject.folder, subject.marks) : [];
  const verdicts = findings.map(({ kind }) => (kind === 'failed' ? 'waived' : kind));
  const incomplete = verdicts.includes('could-not-run') || unproven.length > 0;
  const verdict = VERDICTS.find((each) => verdicts.includes(each) && !(each === 'verified' && incomplete));
  return {
    kind: 'accepted',
    checks,
    verdict: verdict ?? 'unchecked',
    red: findings.some(
      (finding) => finding.kind === 'could-not-run' || (finding.kind === 'failed' && finding.red),
    ),
    warnings: [
      ...findings.flatMap((finding) => warningOf(finding, request) ?? []),
      ...(unproven.length > 0
        ? [
            `The task changed the check or existing tests, and in place the old ones cannot be run: ${listPaths(unproven)}.`,
          ]
        : []),
    ],
  };
}

type Failure = Extract<Finding, { kind: 'failed' }>;

const isWaived = ({ waivable }: Failure, { waiver }: CheckRequest): boolean =>
  Boolean(waivable && waiver?.trim());

/** The way out comes before the output, which a short prompt may cut. */
function noteOf({ headline, waivable, output }: Failure, { waiver }: CheckRequest): string {
  const wayOut = waivable
    ? `${waivable} Mend that, or if it is right for this task, end with \`lemming complete ID --waive "REASON"\`.`
    : waiver && 'No waiver covers this.';
  return [headline, wayOut, output].filter(Boolean).join('\n');
}

function warningOf(finding: Finding, request: CheckRequest): string | undefined {
  if (finding.kind === 'could-not-run') return finding.message;
  if (finding.kind !== 'failed') return finding.warning;
  const headline = finding.headline.replaceAll('\n', ' ');
  return `${headline} ${isWaived(finding, request) ? finding.waivable : 'Checks are advisory.'}`;
}
