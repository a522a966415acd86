import { createHash } from 'node:crypto';
import type { CheckExit, CheckJob, CheckRequest, Judgement } from '../checks/judgement.js';
import { judge } from '../checks/judge.js';
import { Halt } from './halt.js';
import { elapsed, newJobIds, runJob, throwIfHalted } from './run-job.js';
import type { Stage } from './stage.js';
import { Tail } from './tail.js';
import { Watchdog } from './watchdog.js';

/** At each end of the output. */
const KEPT_BYTES = 2 ** 20;

/** Judges a change in sandboxes of its own. A check that could not run is the operator's problem, so it halts. */
export async function runChecks(
  stage: Stage,
  request: Pick<CheckRequest, 'subject' | 'config' | 'waiver'>,
): Promise<Exclude<Judgement, { kind: 'could-not-run' }>> {
  const { project, services } = stage.run;
  const { sandbox, image, mounts } = services.operator.settings;
  const judgement = await judge({
    ...request,
    sharedDir: project.sharedDir,
    environment: createHash('sha256')
      .update(JSON.stringify([sandbox, image, mounts, services.env]))
      .digest('hex'),
    run: (job) => runCheck(stage, job),
  });
  if (judgement.kind === 'could-not-run') throw new Halt('setup-problem', judgement.message);
  return judgement;
}

async function runCheck(stage: Stage, { commit, command, setup }: CheckJob): Promise<CheckExit> {
  const head: Buffer[] = [];
  let room = KEPT_BYTES;
  const tail = new Tail(KEPT_BYTES);
  const began = elapsed();
  stage.journal.step('Check', command);
  const { result, overdue } = await runJob(stage, {
    ...newJobIds(),
    pool: 'check',
    commit,
    setup: setup && { ...setup, required: true },
    launch: { argv: ['sh', '-c', command], env: { CI: 'true' }, hostLogin: true },
    watchdog: new Watchdog({ time_limit: stage.run.roadmap.last.config.time_limit, idle_limit: 0 }, false),
    onOutput(_stream, chunk) {
      if (room > 0) head.push(chunk.subarray(0, room));
      if (chunk.length > room) tail.push(chunk.subarray(room));
      room = Math.max(0, room - chunk.length);
    },
  });
  throwIfHalted(stage, result);
  const facts = { seconds: elapsed() - began, output: Buffer.concat(head).toString() + tail.text() };
  if (overdue) return { kind: 'timed-out', ...facts };
  if (result.kind !== 'exited') return { kind: 'setup-failed', ...facts };
  return result.outOfMemory
    ? { kind: 'out-of-memory', ...facts }
    : { kind: 'exited', code: result.code, ...facts };
}
