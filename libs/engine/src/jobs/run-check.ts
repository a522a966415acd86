import { fingerprint } from '../checks/fingerprint.js';
import type { CheckExit, CheckJob, CheckRequest, Judgement } from '../checks/judgement.js';
import { judge } from '../checks/judge.js';
import { Halt } from './halt.js';
import { elapsed, newJobIds, runJob, throwIfHalted } from './run-job.js';
import type { Stage } from './stage.js';
import { Tail } from './tail.js';
import { Watchdog } from './watchdog.js';

/** At each end of the output. */
const KEPT_BYTES = 2 ** 20;

/** Which tree a check ran on, for people. */
export const TREES = { current: '', original: ' with the old tests', baseline: ' before the change' };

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
    environment: fingerprint([sandbox, image, mounts, services.env]),
    run: (job) => runCheck(stage, job),
  });
  if (judgement.kind === 'could-not-run') throw new Halt('setup-problem', judgement.message);
  return judgement;
}

async function runCheck(stage: Stage, { on, commit, command, setup, bin }: CheckJob): Promise<CheckExit> {
  const head: Buffer[] = [];
  let room = KEPT_BYTES;
  const tail = new Tail(KEPT_BYTES);
  const setupTail = new Tail(KEPT_BYTES);
  const began = elapsed();
  stage.journal.step(`Check${TREES[on]}`, command);
  const { result, overdue } = await runJob(stage, {
    ...newJobIds(),
    pool: 'check',
    commit,
    setup: setup && { ...setup, required: true },
    launch: {
      argv: ['sh', '-c', bin ? `PATH="$PWD/${bin}:$PATH"; ${command}` : command],
      env: { CI: 'true' },
      hostLogin: true,
    },
    watchdog: new Watchdog({ time_limit: stage.run.roadmap.last.config.time_limit, idle_limit: 0 }, false),
    onOutput(stream, chunk) {
      if (stream === 'setup') return setupTail.push(chunk);
      if (room > 0) head.push(chunk.subarray(0, room));
      if (chunk.length > room) tail.push(chunk.subarray(room));
      room = Math.max(0, room - chunk.length);
    },
  });
  throwIfHalted(stage, result);
  const output = Buffer.concat(head).toString() + tail.text();
  const facts = {
    seconds: elapsed() - began,
    output: result.kind === 'exited' ? output : output || setupTail.text(),
  };
  if (overdue) return { kind: 'timed-out', ...facts };
  if (result.kind !== 'exited') return { kind: 'setup-failed', ...facts };
  return result.outOfMemory
    ? { kind: 'out-of-memory', ...facts }
    : { kind: 'exited', code: result.code, ...facts };
}
