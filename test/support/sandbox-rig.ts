import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { afterEach, beforeAll, describe } from '@jest/globals';
import { loadOperator, type Settings } from '@lemming/base/operator.js';
import type { Job, JobLink, Launch } from '@lemming/queue/job.js';
import { createExecutor, type ExecutorOptions } from '@lemming/sandbox/executor.js';
import { removeLeftovers } from './engine.js';
import { recordingLink, shellJob, workspaceOf } from './job-link.js';
import { describeWith } from './needs.js';
import { scratch, scratchRepo } from './scratch.js';
import { until } from './until.js';

type Sandbox = Settings['sandbox'];

const cleanUps: (() => Promise<unknown>)[] = [];

afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

/** A suite on a real engine. The first one to run on it builds the runner image. */
export function describeOnDocker(title: string, suite: () => void) {
  describeWith(['docker'], title, () => {
    beforeAll(async () => (await startRig('docker')).executor.preflight(() => undefined), 20 * 60_000);
    suite();
  });
}

export function describeOnBoth(title: string, suite: (sandbox: Sandbox) => void) {
  describe(`${title}, with no sandbox`, () => suite('none'));
  describeOnDocker(`${title}, in Docker`, () => suite('docker'));
}

export interface RigOptions extends ExecutorOptions {
  files?: Record<string, string>;
  /** Operator's variables, such as LEMMING_CAPACITY. */
  env?: Record<string, string>;
  home?: string;
}

export interface JobOptions extends Omit<Partial<Job>, 'launch'> {
  launch?: Partial<Launch>;
  resumes?: string[];
  link?: Partial<JobLink>;
}

/** An executor with a home and a project of its own. All is cleared away after the test. */
export async function startRig(sandbox: Sandbox, { files, home = scratch(), ...options }: RigOptions = {}) {
  const env = { ...process.env, LEMMING_HOME: home, LEMMING_SANDBOX: sandbox, ...options.env };
  const folder = scratchRepo(files);
  const sharedDir = scratch();
  const workspace = await workspaceOf(folder, sharedDir);
  const commit = await workspace.snapshot();
  const executor = await createExecutor(loadOperator({}, env), { worker: 'test-worker', ...options });
  if (!options.env?.DOCKER_HOST) cleanUps.push(() => removeLeftovers(home));
  cleanUps.push(
    () => workspace.close(),
    () => executor.close(),
  );

  const jobFor = (script: string, { launch, resumes, link: _link, ...fields }: JobOptions = {}): Job => {
    const job = shellJob(folder, commit, script);
    return {
      ...job,
      source: { kind: 'checkout', commit, subfolder: '', resumes },
      ...fields,
      launch: { ...job.launch, ...launch },
    };
  };
  const start = (script: string, jobOptions: JobOptions = {}) => {
    const job = jobFor(script, jobOptions);
    const { seen, link } = recordingLink(workspace, job);
    const stopper = new AbortController();
    const ended = executor
      .run(job, { ...link, ...jobOptions.link }, stopper.signal)
      .then((result) => ({ ...seen, result, job }));
    const stop = () => (stopper.abort(), ended);
    return { job, seen, ended, stop, printed: (text: string) => until(() => seen.stdout.includes(text)) };
  };
  return {
    home,
    folder,
    commit,
    workspace,
    executor,
    start,
    run: (script: string, jobOptions?: JobOptions) => start(script, jobOptions).ended,
    /** A file as the last of these saves holds it. */
    savedFile: async ({ saves }: { saves: { commit: string }[] }, path: string) =>
      (await workspace.readFiles(saves.at(-1)?.commit ?? commit, [path])).get(path),
    /** Runs a job in another process of the same home, and resolves once the script has printed something. */
    async inAnotherWorker(script: string) {
      const job = jobFor(script);
      const args = [
        '--import',
        'tsx',
        join(import.meta.dirname, 'one-job-worker.ts'),
        folder,
        sharedDir,
        JSON.stringify(job),
      ];
      const worker = spawn(process.execPath, args, { env, stdio: ['ignore', 'pipe', 'inherit'] });
      const exited = once(worker, 'exit');
      const kill = () => (worker.kill('SIGKILL'), exited);
      cleanUps.push(kill);
      let output = '';
      worker.stdout.on('data', (chunk) => (output += String(chunk)));
      await until(() => output);
      return { job, worker, kill, output: () => output };
    },
  };
}
