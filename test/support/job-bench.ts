import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import type { ApiRequest, Executor, Job, JobLink, Notice } from '@lemming/queue/job.js';
import { git, scratch, scratchRepo } from './scratch.js';

/** Runs jobs on a small repository, in the place of a loop, and records all that comes through their links. */
export function jobBench(files?: Record<string, string | Buffer>) {
  const repo = scratchRepo(files);
  const commit = git(repo, 'rev-parse', 'HEAD');
  const bundles = scratch();
  git(repo, 'bundle', 'create', join(bundles, 'start'), 'main');

  return function start(
    executor: Executor,
    { resumes, ...fields }: Partial<Job> & Pick<Job, 'launch'> & { resumes?: string[] },
    hooks: Partial<JobLink> = {},
  ) {
    const job: Job = {
      id: `job-${randomUUID().slice(0, 8)}`,
      project: commit,
      pool: 'agent',
      source: { kind: 'checkout', commit, subfolder: '', resumes },
      gateway: { network: 'none', allowHosts: [], runnerHosts: [] },
      token: randomUUID(),
      secrets: [],
      saves: true,
      ...fields,
    };
    const seen = { output: '', notices: [] as Notice[], requests: [] as ApiRequest[], saved: [] as string[] };
    const link: JobLink = {
      bundle: async (have) => (have.includes(commit) ? undefined : createReadStream(join(bundles, 'start'))),
      async save(work) {
        const file = join(bundles, randomUUID());
        await pipeline(work.bundle, createWriteStream(file));
        git(repo, 'bundle', 'unbundle', file);
        seen.saved.push(work.commit);
      },
      output: async (_stream, chunk) => void (seen.output += chunk.toString()),
      async api(request) {
        seen.requests.push(request);
        return { status: 200, body: { heard: request.path } };
      },
      notice: (notice) => void seen.notices.push(notice),
      ...hooks,
    };
    const stop = new AbortController();
    return {
      job,
      seen,
      stop: () => stop.abort(),
      result: executor.run(job, link, stop.signal),
      /** The worker that runs it, once it has started. */
      worker: () => seen.notices.find((notice) => notice.kind === 'started')?.worker,
      /** A file as it was last saved. */
      file: (path: string) =>
        execFileSync('git', ['show', `${seen.saved.at(-1)}:${path}`], { cwd: repo, maxBuffer: Infinity }),
      savedPaths: () => git(repo, 'ls-tree', '-r', '--name-only', seen.saved.at(-1) ?? commit).split('\n'),
    };
  };
}
