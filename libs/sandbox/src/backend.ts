import type { Duplex } from 'node:stream';
import type { Job, Pool, Source } from '@lemming/queue/job.js';
import type { Setting } from './channel/protocol.js';

export type Progress = (text: string) => void;

/** What a sandbox is started for. It is known before the job is, so that the sandbox can start ahead of it. */
export interface Place {
  /** The checkout's name, unique in this home. */
  readonly checkout: string;
  readonly pool: Pool;
  readonly inPlace?: Extract<Source, { kind: 'in-place' }>;
}

/** A running supervisor. */
export interface Sandbox {
  readonly id: string;
  readonly stream: Duplex;
  /** The end of the supervisor's own stderr, which may tell why it died. */
  lastWords(): string;
}

/** Where supervisors run. Methods throw an `unavailable` refusal for what the operator can mend. */
export interface Backend {
  /** Looks afresh at what sandboxes need, and builds what is missing. */
  prepare(progress: Progress): Promise<void>;
  /** Prepares, unless that is already done. */
  ready(progress: Progress): Promise<void>;
  start(id: string, place: Place): Promise<Sandbox>;
  setting(job: Job, place: Place): Setting;
  /** Resolves once nothing of the sandbox runs. Safe to repeat, and for a sandbox of another process. */
  destroy(id: string): Promise<void>;
  /** Clears away, without waiting, a sandbox whose stream has been closed and in which no program runs. */
  release(id: string): void;
  /** The ids of this home's sandboxes, whichever process started them. */
  list(): Promise<string[]>;
  removeCheckout(name: string): Promise<void>;
  close(): Promise<void>;
}
