// Records what the real agent CLIs print, in Docker and against the scripted model server, into libs/runners.
// After a change of their versions, run: npm run build:programs && npx tsx test/support/record-samples.ts [PATTERN]
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { installed } from '@lemming/base/install.js';
import { loadOperator } from '@lemming/base/operator.js';
import { resolveRunner } from '@lemming/runners/resolve.js';
import { createExecutor } from '@lemming/sandbox/executor.js';
import { removeLeftovers } from './engine.js';
import { recordingLink, shellJob, workspaceOf } from './job-link.js';
import { startModelServer } from './model-server.js';
import { SAMPLE_CASES, type SampleCase } from './sample-cases.js';

const SAMPLES = installed('libs/runners/src/samples');
const root = mkdtempSync(join(tmpdir(), 'lemming-samples-'));
const [home, folder] = [join(root, 'home'), join(root, 'project')];
const { DOCKER_HOST, LEMMING_BUILD_NETWORK } = process.env;
const operatorOf = (env = {}) =>
  loadOperator(
    { agents: 'aider,claude,codex,gemini,opencode' },
    { DOCKER_HOST, LEMMING_BUILD_NETWORK, LEMMING_HOME: home, ...env },
  );

execFileSync('git', ['init', '-q', folder]);
writeFileSync(join(folder, 'README.md'), '# Example\n');
mkdirSync(SAMPLES, { recursive: true });
const workspace = await workspaceOf(folder, join(root, 'shared'));
const commit = await workspace.snapshot();
const executor = await createExecutor(operatorOf());

async function record({ name, command, script, subscription, env, request }: SampleCase) {
  const model = await startModelServer(script);
  const operator = operatorOf({ ...model.env, ...(subscription && { CLAUDE_CODE_OAUTH_TOKEN: model.key }) });
  const blank = shellJob(folder, commit, '');
  const runner = await resolveRunner(command, operator);
  const signal = new AbortController().signal;
  const { launch, gateway } = await runner.plan(
    {
      command,
      operator,
      prompt: 'Do it.',
      args: [],
      yolo: true,
      defaults: true,
      timeLimitSeconds: 0,
      token: blank.token,
      project: { folder, sharedDir: root },
      ...request,
    },
    signal,
  );
  const job = {
    ...blank,
    launch: { ...launch, env: { ...launch.env, CLAUDE_CODE_MAX_RETRIES: '1', ...env } },
    gateway: {
      ...gateway,
      network: 'none',
      allowHosts: [`127.0.0.1:${model.port}`],
      runnerHosts: [],
    } as const,
    saves: false,
  };
  const { seen, link } = recordingLink(workspace, job);
  const result = await executor.run(job, link, signal);
  await model.close();
  writeFileSync(join(SAMPLES, `${runner.name}-${name}.txt`), seen.stdout);
  console.log(`${runner.name} ${name}: ${model.requests.length} requests, ${JSON.stringify(result)}`);
  if (!seen.stdout || model.requests.length === 0) console.log(seen.stderr);
}

try {
  await executor.preflight(console.log);
  const wanted = new RegExp(process.argv[2] ?? '');
  await Promise.all(
    SAMPLE_CASES.filter(({ command, name }) => wanted.test(`${command} ${name}`)).map(record),
  );
} finally {
  await executor.close();
  await workspace.close();
  await removeLeftovers(home);
  rmSync(root, { recursive: true });
}
