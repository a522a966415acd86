import { join } from 'node:path';
import { readJson, writeJson } from '@lemming/base/files.js';
import type { CheckRecord } from '../state/attempt-record.js';
import { detectSetup } from './detect.js';
import { fingerprint } from './fingerprint.js';
import type { CheckRequest } from './judgement.js';
import { type Reading, readExit } from './output/reading.js';
import type { Source } from './source.js';
import { VENV } from './toolchains/python.js';

/** One run of a check on one tree. */
export interface Trial extends Reading, CheckRecord {
  readonly setup?: string;
}

interface Kept {
  readonly key: string;
  readonly reading: Reading;
}

/** Part of each key. Raise it when a `Reading` changes its form or meaning. */
const FORMAT = 1;
/** A key's first digits name its file, so at most 4,096 results are kept and none need be pruned. */
const SLOT_DIGITS = 3;

/** With `fresh`, no earlier result is reused. */
export async function runTrial(
  request: CheckRequest,
  source: Source,
  { command, on, fresh }: Pick<CheckRecord, 'command' | 'on'> & { readonly fresh?: boolean },
): Promise<Trial> {
  const setup = await detectSetup(source, request.config);
  const trial = { command, on, setup: setup?.command, reused: false };
  const job = { command, setup, bin: setup?.command.includes(VENV) ? `${VENV}/bin` : undefined };
  if ('folder' in source) return { ...trial, ...readExit(await request.run({ ...job, on })) };

  const { workspace, commit } = source;
  const key = fingerprint([
    FORMAT,
    await workspace.treeOf(commit),
    workspace.subfolder,
    job,
    request.environment,
  ]);
  const file = join(request.sharedDir, 'checks', `${key.slice(0, SLOT_DIGITS)}.json`);
  const kept = fresh ? undefined : readJson(file, { parse: (value) => value as Kept });
  // A failure may be flaky, or mended from outside the tree, so it never decides a change a second time.
  if (kept?.key === key && (kept.reading.result !== 'failed' || on === 'baseline'))
    return { ...trial, ...kept.reading, reused: true };

  const reading = readExit(await request.run({ ...job, on, commit }));
  if (reading.result !== 'could-not-run') writeJson(file, { key, reading } satisfies Kept);
  return { ...trial, ...reading };
}
