import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { writeJson } from '@lemming/base/files.js';
import type { CheckRecord } from '../state/attempt-record.js';
import { readStored } from '../state/stored.js';
import { detectCommands } from './detect.js';
import type { CheckExit, CheckRequest } from './judgement.js';
import { excerpt, failedTests, ranNoTests } from './output.js';
import type { Source } from './source.js';

/** One run of the check on one tree. */
export interface Trial {
  readonly record: CheckRecord;
  /** The failed tests that the output names. */
  readonly failures: readonly string[];
}

/** The shell's codes for a command that is missing or cannot be executed. */
const NOT_RUNNABLE = [126, 127];

export async function runTrial(
  request: CheckRequest,
  source: Source,
  { command, on }: Pick<CheckRecord, 'command' | 'on'>,
): Promise<Trial> {
  const { setup } = await detectCommands(source, { ...request.config, check: command });
  if ('folder' in source) return read(await request.run({ command, setup }), { command, on });

  const facts = [
    await source.workspace.treeOf(source.commit),
    source.workspace.subfolder,
    command,
    setup?.key,
  ];
  const key = createHash('sha256')
    .update(JSON.stringify([...facts, request.environment]))
    .digest('hex');
  const file = join(request.sharedDir, 'checks', `${key}.json`);
  const known = readStored<Trial & { version: 1 }>(file);
  // A failure may be flaky, or mended from outside the tree, so it never decides a change a second time.
  if (known && (known.record.result !== 'failed' || on === 'baseline'))
    return { failures: known.failures, record: { ...known.record, on, reused: true } };

  const trial = read(await request.run({ commit: source.commit, command, setup }), { command, on });
  if (trial.record.result !== 'could-not-run') writeJson(file, { version: 1, ...trial });
  return trial;
}

function read(exit: CheckExit, what: Pick<CheckRecord, 'command' | 'on'>): Trial {
  const cause = {
    exited: '',
    'timed-out': '\nThe check passed its time limit and was stopped.',
    'out-of-memory': '\nThe check ran out of memory and was killed.',
    'setup-failed': '\nThe setup command failed.',
  }[exit.kind];
  const output = `${excerpt(exit.output)}${cause}`.trim();
  return {
    record: { ...what, result: resultOf(exit), output, seconds: exit.seconds, reused: false },
    failures: failedTests(exit.output),
  };
}

function resultOf(exit: CheckExit): CheckRecord['result'] {
  if (exit.kind !== 'exited') return exit.kind === 'setup-failed' ? 'could-not-run' : 'failed';
  if (NOT_RUNNABLE.includes(exit.code) || /: No module named pytest$/m.test(exit.output))
    return 'could-not-run';
  if (ranNoTests(exit.output, exit.code)) return 'no-tests';
  return exit.code === 0 ? 'passed' : 'failed';
}
