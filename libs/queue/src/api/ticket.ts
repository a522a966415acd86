import type { Job, JobLink, JobResult } from '../job.js';

/** A job that the loop has handed over, until its result goes back. */
export interface Ticket {
  readonly job: Job;
  readonly link: JobLink;
  readonly signal: AbortSignal;
  readonly end: (result: JobResult) => void;
}
