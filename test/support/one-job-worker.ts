// A worker of its own process, for tests that kill or freeze one. It runs one job and prints the job's output.
import { loadOperator } from '@lemming/base/operator.js';
import type { Job } from '@lemming/queue/job.js';
import { createExecutor } from '@lemming/sandbox/executor.js';
import { recordingLink, workspaceOf } from './job-link.js';

const [folder = '', sharedDir = '', json = ''] = process.argv.slice(2);
const job = JSON.parse(json) as Job;
const workspace = await workspaceOf(folder, sharedDir);
const executor = await createExecutor(loadOperator());
const output = async (_stream: string, chunk: Buffer) => void process.stdout.write(chunk);
const result = await executor.run(
  job,
  { ...recordingLink(workspace, job).link, output },
  new AbortController().signal,
);
process.stdout.write(`${result.kind}\n`);
await executor.close();
await workspace.close();
