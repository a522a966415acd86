import type { WebSocket } from 'ws';
import { openChannel, type Peer, SILENT_BEATS, tell } from '../channel/channel.js';
import { borrow, LentStreams } from '../channel/lent-streams.js';
import type { ApiSide, WorkerSide } from '../channel/protocol.js';
import type { Executor, JobLink, JobResult } from '../job.js';

const HANDED_BACK = Symbol('handed back');

/** A worker's end of one socket to the API. When the socket closes, its jobs are stopped. */
export class Session {
  readonly api: Peer<ApiSide>;
  readonly closed: Promise<void>;
  private readonly jobs = new Map<string, AbortController>();
  private readonly streams = new LentStreams();

  constructor(
    private readonly socket: WebSocket,
    private readonly executor: Executor,
    calls: Pick<WorkerSide, 'offer' | 'recheck'>,
  ) {
    const local: WorkerSide = {
      ...calls,
      abort: (id) => this.jobs.get(id)?.abort(),
      warm: (project, pool) => executor.warm(project, pool),
      read: (stream) => this.streams.read(stream),
    };
    this.api = openChannel<ApiSide>(socket, local, SILENT_BEATS.worker);
    this.closed = new Promise((resolve) => {
      socket.once('close', () => {
        this.handBack();
        resolve();
      });
    });
  }

  /** Claims a job and runs it. Undefined if the job was not this worker's to run. */
  async run(id: string): Promise<JobResult | undefined> {
    if (this.jobs.has(id)) return undefined;
    // Set before the claim, since an abort can arrive together with its answer.
    const stop = new AbortController();
    this.jobs.set(id, stop);
    try {
      const job = await this.api.claim(id).catch(() => undefined);
      if (!job) return undefined;
      const ended = await this.executor.run(job, this.linkOf(id), stop.signal);
      const handedBack = ended.kind === 'stopped' && stop.signal.reason === HANDED_BACK;
      const result: JobResult = handedBack
        ? { kind: 'lost', message: 'Its worker was stopped.', files: ended.files }
        : ended;
      await this.api.finish(id, result).catch(() => undefined);
      return result;
    } finally {
      this.jobs.delete(id);
      this.streams.recall(id);
    }
  }

  /** Stops every job, so that another worker can go on with it. */
  handBack(): void {
    for (const stop of this.jobs.values()) stop.abort(HANDED_BACK);
  }

  close(): void {
    this.socket.terminate();
  }

  private linkOf(id: string): JobLink {
    const { api, streams } = this;
    return {
      async bundle(have) {
        const stream = await api.bundle(id, have);
        return stream === undefined ? undefined : borrow(() => api.read(stream));
      },
      save: ({ job, commit, bundle }) => api.save(id, { job, commit, stream: streams.lend(id, bundle) }),
      output: (stream, chunk) => api.output(id, stream, chunk),
      api: (request) => api.api(id, request),
      notice: (notice) => tell(api.notice(id, notice)),
    };
  }
}
