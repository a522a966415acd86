import { createHash } from 'node:crypto';
import type { Settings } from '@lemming/base/operator.js';
import type { ApiRequest, ApiResponse, Job, JobResult, Notice, OutputStream, Pool } from '../job.js';
import type { Piece } from './lent-streams.js';

/** A worker keeps one WebSocket to the API. Its jobs last no longer than that socket does. */
export const WORKER_PATH = '/api/worker/socket';
/** Raised whenever a message, or a job, changes its meaning. */
export const PROTOCOL = 1;

/** Servers that share a Redis have different worker tokens, and so different queues. */
export function queueName(workerToken: string): string {
  return `lemming-${createHash('sha256').update(workerToken).digest('hex').slice(0, 8)}`;
}

/** All that Redis ever holds of a job. */
export interface Delivery {
  readonly job: string;
}

export type Health =
  | { readonly state: 'ready' | 'draining' }
  /** `preparing` ends by itself, as an image build does. `offline` is without Redis. `broken` needs the operator. */
  | { readonly state: 'preparing' | 'offline' | 'broken'; readonly detail: string };

export interface Hello {
  readonly protocol: number;
  readonly name: string;
  /** Names its state folder, and so its checkouts. It outlasts a restart, and workers may share one. */
  readonly home: string;
  readonly capacity: number;
  readonly sandbox: Settings['sandbox'];
  readonly health: Health;
  /** Jobs whose last work is in its checkouts and may be nowhere else. */
  readonly unsaved: readonly string[];
}

/** What a worker calls. Calls about a job are refused unless it runs on this very socket. */
export interface ApiSide {
  hello(hello: Hello): void;
  health(health: Health): void;
  /** Only the first claim gets the job, however often it was delivered. */
  claim(job: string): Job | undefined;
  /** Gives the number of a lent stream. */
  bundle(job: string, have: readonly string[]): Promise<number | undefined>;
  save(job: string, work: { job: string; commit: string; stream: number }): Promise<void>;
  output(job: string, stream: OutputStream, chunk: Buffer): Promise<void>;
  api(job: string, request: ApiRequest): Promise<ApiResponse>;
  notice(job: string, notice: Notice): Promise<void>;
  finish(job: string, result: JobResult): void;
  read(stream: number): Promise<Piece>;
}

/** What the API calls. */
export interface WorkerSide {
  /** A delivery to this worker alone. */
  offer(job: string): void;
  abort(job: string): void;
  warm(project: string, pool: Pool): void;
  /** Looks at its engine and image again. It reports `preparing` before it answers. */
  recheck(): void;
  read(stream: number): Promise<Piece>;
}
