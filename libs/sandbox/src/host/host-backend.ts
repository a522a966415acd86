import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import type { Socket } from 'node:net';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { installed } from '@lemming/base/install.js';
import type { Operator } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import type { Job } from '@lemming/queue/job.js';
import type { Backend, Place, Sandbox } from '../backend.js';
import { cacheEnv } from '../caches.js';
import type { Setting } from '../channel/protocol.js';
import { removeTree } from '../remove-tree.js';
import { Tail } from '../tail.js';
import { hasOwnProxy, jobEnv, supervisorEnv } from './host-env.js';
import { killSandbox, MARK_VARIABLE } from './processes.js';

/** `--sandbox none`: the supervisor is a child process. It promises clean-up, not isolation. */
export class HostBackend implements Backend {
  private readonly jobs: string;

  constructor(
    private readonly operator: Operator,
    private readonly folder: string,
  ) {
    this.jobs = join(folder, 'jobs');
    mkdirSync(this.jobs, { recursive: true, mode: 0o700 });
  }

  async prepare(): Promise<void> {
    if (process.platform !== 'win32') return;
    throw new Refusal('unavailable', '--sandbox none needs Linux or macOS. On Windows, run Lemming in WSL.');
  }

  ready(): Promise<void> {
    return this.prepare();
  }

  async start(id: string): Promise<Sandbox> {
    const scratch = join(this.jobs, id);
    mkdirSync(scratch, { recursive: true });
    // Detached, so that Ctrl-C reaches only the loop, which then stops its jobs in order.
    const child = spawn(process.execPath, [installed('dist', 'supervisor.cjs'), 'host', scratch], {
      cwd: '/',
      detached: true,
      stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
      env: { ...supervisorEnv(this.operator.env), [MARK_VARIABLE]: id },
    });
    await once(child, 'spawn');
    child.unref();
    const [stderr, stream] = child.stdio.slice(2) as [Readable, Socket];
    const tail = stderr.pipe(new Tail());
    stream.once('close', () => stderr.destroy());
    return { id, stream, lastWords: () => tail.text };
  }

  setting(job: Job, place: Place): Setting {
    const { env } = this.operator;
    const { hostLogin = false } = job.launch;
    const checkout = this.checkout(place.checkout);
    return {
      folder: place.inPlace?.folder ?? join(checkout, 'workspace'),
      env: { ...(!hostLogin && cacheEnv(join(checkout, 'cache'))), ...jobEnv(env, hostLogin) },
      // The user's own logins and proxy may lead anywhere, and nothing here could hold a program to our proxy.
      proxy: job.gateway.network === 'none' || !(hostLogin || hasOwnProxy(env)),
    };
  }

  async destroy(id: string): Promise<void> {
    killSandbox(id);
    await removeTree(join(this.jobs, id));
  }

  /** The supervisor removes its own folder as it exits. */
  release(): void {}

  list(): Promise<string[]> {
    return readdir(this.jobs);
  }

  removeCheckout(name: string): Promise<void> {
    return removeTree(this.checkout(name));
  }

  async close(): Promise<void> {}

  private checkout(name: string): string {
    return join(this.folder, 'checkouts', name);
  }
}
