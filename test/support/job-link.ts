import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import type { ApiRequest, Job, JobLink, Notice } from '@lemming/queue/job.js';
import { openWorkspace } from '@lemming/workspace/open.js';
import type { Workspace } from '@lemming/workspace/workspace.js';

export function workspaceOf(folder: string, sharedDir: string) {
  return openWorkspace({ folder, tasksFile: join(folder, 'tasks.yml'), sharedDir });
}

/** A job that runs a shell script on `commit`. */
export function shellJob(project: string, commit: string, script: string): Job {
  return {
    id: randomUUID(),
    project,
    pool: 'agent',
    source: { kind: 'checkout', commit, subfolder: '' },
    launch: { argv: ['sh', '-c', script], env: {} },
    gateway: { network: 'default', allowHosts: [], runnerHosts: [] },
    token: 'made-up-job-token',
    secrets: [],
    saves: true,
  };
}

/** The loop's side of a job, on a real workspace, with a record of all that came through it. */
export function recordingLink(workspace: Workspace, { source }: Job) {
  const seen = {
    stdout: '',
    stderr: '',
    setup: '',
    notices: [] as Notice[],
    calls: [] as ApiRequest[],
    saves: [] as { job: string; commit: string }[],
    have: [] as readonly string[],
  };
  const link: JobLink = {
    async bundle(have) {
      seen.have = have;
      return source.kind === 'checkout' ? workspace.bundle(source.commit, have) : undefined;
    },
    async save({ job, commit, bundle }) {
      await workspace.receive(job, commit, bundle);
      seen.saves.push({ job, commit });
    },
    output: async (stream, chunk) => void (seen[stream] += chunk.toString()),
    api: async (call) => ({ status: 200, body: { number: seen.calls.push(call) } }),
    notice: (notice) => seen.notices.push(notice),
  };
  return { seen, link };
}
