import { mkdirSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import type { Operator } from '@lemming/base/operator.js';
import type { Executor } from '@lemming/queue/job.js';
import type { Backend } from './backend.js';
import { Checkouts } from './checkouts/checkouts.js';
import type { Network } from './gateway/network.js';
import { HostBackend } from './host/host-backend.js';
import { Owner } from './owner.js';
import { SandboxExecutor } from './sandbox-executor.js';
import { Spares } from './spares.js';

export interface ExecutorOptions {
  /** The name that `started` notices carry. */
  readonly worker?: string;
  /** How the gateway resolves and dials. */
  readonly network?: Network;
  /** How long a sandbox that was started ahead waits for a job. */
  readonly spareSeconds?: number;
}

/** Runs jobs on this machine, in the sandbox that the operator chose. It does not fail for want of an engine. */
export async function createExecutor(operator: Operator, options: ExecutorOptions = {}): Promise<Executor> {
  const { worker = hostname(), network, spareSeconds = 120 } = options;
  const { settings } = operator;
  const folder = folderOf(operator);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const owner = new Owner(join(folder, 'owners'));
  const backend = await backendFor(operator, folder, owner);
  const checkouts = checkoutsOf(operator);
  const spares = new Spares(backend, owner, { most: 2 * settings.capacity, idleMs: spareSeconds * 1000 });
  return new SandboxExecutor({ backend, checkouts, spares, settings, worker, network }, owner);
}

/** Why Docker cannot be used, with the remedy, or undefined if its engine answers. It builds nothing. */
export async function engineProblem(operator: Operator): Promise<string | undefined> {
  const { probeEngine } = await import('./docker/docker.part.js');
  return probeEngine(operator);
}

/** The jobs whose work a checkout of this home holds, and that is not known to be saved. */
export function unsavedJobs(operator: Operator): string[] {
  return checkoutsOf(operator)
    .all()
    .flatMap(({ record }) => record.unsaved ?? []);
}

function folderOf({ home, settings }: Operator): string {
  return join(home, 'sandboxes', settings.sandbox);
}

function checkoutsOf(operator: Operator): Checkouts {
  return new Checkouts(join(folderOf(operator), 'leases'));
}

async function backendFor(operator: Operator, folder: string, owner: Owner): Promise<Backend> {
  if (operator.settings.sandbox === 'none') return new HostBackend(operator, folder);
  const { openDocker } = await import('./docker/docker.part.js');
  return openDocker({ operator, folder, newSandboxId: () => owner.newSandboxId() });
}
