import { once } from 'node:events';
import type { Settings } from '@lemming/base/operator.js';
import type { Job, JobLink, JobResult } from '@lemming/queue/job.js';
import type { Backend, Place } from './backend.js';
import type { Channel } from './channel/channel.js';
import { Conversation, type Outcome } from './channel/conversation.js';
import type { Order } from './channel/protocol.js';
import type { Checkouts, Lease } from './checkouts/checkouts.js';
import { Gateway } from './gateway/gateway.js';
import type { Network } from './gateway/network.js';
import type { Spares } from './spares.js';
import { ignore } from './settle.js';

/** Time for a worker to give up the checkout of a job that was taken from it. A frozen one never does. */
const HANDOVER_MS = 3000;

/** What the jobs of one executor share. */
export interface Workshop {
  readonly backend: Backend;
  readonly checkouts: Checkouts;
  readonly spares: Spares;
  readonly settings: Settings;
  readonly worker: string;
  readonly network?: Network;
}

interface Assignment {
  readonly job: Job;
  readonly link: JobLink;
  readonly lease: Lease;
  readonly place: Place;
}

export async function runJob(
  workshop: Workshop,
  job: Job,
  link: JobLink,
  signal: AbortSignal,
): Promise<JobResult> {
  const lease = await leaseFor(workshop, job, signal);
  try {
    if (lease.record.sandbox !== undefined) await workshop.backend.destroy(lease.record.sandbox);
    const inPlace = job.source.kind === 'in-place' ? job.source : undefined;
    const assignment = { job, link, lease, place: { checkout: lease.name, pool: job.pool, inPlace } };
    const order = orderFor(workshop, assignment);
    const { result, orderly } = await execute(workshop, assignment, order, signal);
    // A stop promises that the work is saved, even if the supervisor had to be cut off.
    if (!orderly && signal.aborted && order.checkout && lease.unsaved === job.id) {
      await execute(workshop, assignment, { ...order, launch: undefined });
    }
    return result;
  } finally {
    lease.release();
  }
}

async function leaseFor(
  { backend, checkouts, spares }: Workshop,
  job: Job,
  signal: AbortSignal,
): Promise<Lease> {
  if (job.source.kind === 'in-place') return checkouts.leaseInPlace(job.source.folder, signal);
  const { resumes = [] } = job.source;
  for (const { name, record } of resumes.length > 0 ? checkouts.of(job.project, job.pool) : []) {
    if (!record.unsaved || !resumes.includes(record.unsaved)) continue;
    // The lost job's worker may still live, and its agent must not work on beside the job that takes over.
    if (record.sandbox) await backend.destroy(record.sandbox);
    await checkouts.whenFree(name, HANDOVER_MS);
  }
  return checkouts.lease(job.project, job.pool, resumes, (name) => spares.has(name));
}

function orderFor({ backend, settings }: Workshop, { job, lease, place }: Assignment): Order {
  const { source, setup, saves } = job;
  const { unsaved, setupKey } = lease.record;
  return {
    ...backend.setting(job, place),
    token: job.token,
    launch: job.launch,
    setup: setup && { ...setup, current: setup.key === setupKey },
    checkpointSeconds: settings.checkpoint_seconds,
    ...(source.kind === 'checkout' && {
      checkout: {
        commit: source.commit,
        subfolder: source.subfolder,
        saves,
        ...(unsaved !== undefined && { unsaved: source.resumes?.includes(unsaved) ? 'resume' : 'save' }),
      },
    }),
  };
}

async function execute(
  workshop: Workshop,
  assignment: Assignment,
  order: Order,
  signal?: AbortSignal,
): Promise<Outcome> {
  const { backend, spares, settings, worker, network } = workshop;
  const { link, lease, place } = assignment;
  const job = { ...assignment.job, secrets: [...assignment.job.secrets] };
  // Before any volume exists, so that the sweep knows of every one.
  if (lease.record.usedAt === 0) lease.touch();
  const channel = await sandboxFor(spares, assignment, signal);
  const { id } = channel.sandbox;
  let outcome: Outcome | undefined;
  try {
    lease.touch({ sandbox: id });
    const gateway = new Gateway({ job, link, hostAlias: settings.host_alias, network });
    const ended = new Conversation(channel, { job, link, order, lease, gateway, worker }).run(signal);
    if (order.launch && !job.last) spares.add(place);
    outcome = await ended;
    return outcome;
  } finally {
    channel.close();
    if (outcome?.orderly) backend.release(id);
    // If the engine is out of reach, the record keeps the sandbox for the checkout's next user to destroy.
    const gone = outcome?.orderly || (await backend.destroy(id).then(() => true, ignore));
    lease.touch(gone ? { sandbox: undefined } : {});
  }
}

/** Gives up at once on a stop, since an image may take minutes to build. */
async function sandboxFor(
  spares: Spares,
  { link, place }: Assignment,
  signal?: AbortSignal,
): Promise<Channel> {
  signal?.throwIfAborted();
  const taking = spares.take(place, (text) => signal?.aborted || link.notice({ kind: 'progress', text }));
  const channel = await Promise.race([taking, ...(signal ? [once(signal, 'abort').then(ignore)] : [])]);
  if (channel) return channel;
  taking.then((late) => spares.discard(late), ignore);
  throw new Error('The job was stopped.');
}
