import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Operator } from '@lemming/base/operator.js';
import type { Job } from '@lemming/queue/job.js';
import type Docker from 'dockerode';
import type { Backend, Place, Progress, Sandbox } from '../backend.js';
import type { Setting } from '../channel/protocol.js';
import { hostPortsOf } from '../gateway/egress.js';
import { ignore, within } from '../settle.js';
import { attach } from './attach.js';
import { containerSpec, WORKSPACE } from './container-spec.js';
import {
  connectEngine,
  createContainer,
  engineRefusal,
  hasStatus,
  LABELS,
  labelsOf,
  unlessMissing,
} from './engine.js';
import { ensureImage } from './images.js';

const DESTROY_LIMIT_MS = 60_000;
/** Long enough for a request to reach the engine, which then carries it out with or without us. */
const SEND_MS = 5;
/** A kill costs the engine more than an exit does, so a container gets this long to go by itself. */
const SELF_REMOVAL_MS = 1000;

export interface DockerOptions {
  readonly operator: Operator;
  readonly folder: string;
  readonly install: string;
  readonly newSandboxId: () => string;
}

export class DockerBackend implements Backend {
  private readonly closing = new AbortController();
  private readonly watchers = new Set<Progress>();
  /** Containers that are being made. One that never starts would not remove itself. */
  private readonly unstarted = new Set<Promise<unknown>>();
  private readonly released = new Map<string, NodeJS.Timeout>();
  private client?: Docker;
  private image?: string;
  private preparing?: Promise<string>;
  private closed = false;

  constructor(private readonly options: DockerOptions) {
    setMaxListeners(0, this.closing.signal);
  }

  async prepare(progress: Progress): Promise<void> {
    this.watchers.add(progress);
    try {
      await this.findImage();
    } finally {
      this.watchers.delete(progress);
    }
  }

  async ready(progress: Progress): Promise<void> {
    if (!this.image) await this.prepare(progress);
  }

  async start(id: string, place: Place): Promise<Sandbox> {
    const made = this.make(id, place);
    this.unstarted.add(made);
    try {
      const sandbox = await made.finally(() => this.unstarted.delete(made));
      await this.container(id)
        .start({ abortSignal: this.closing.signal })
        .catch((error: unknown) => {
          sandbox.stream.destroy();
          throw error;
        });
      return sandbox;
    } catch (error) {
      this.remove(id);
      throw engineRefusal(error, this.options.operator);
    }
  }

  setting({ gateway }: Job): Setting {
    const hostPorts = [...new Set(hostPortsOf(gateway).map(({ port }) => port))];
    return { folder: WORKSPACE, env: {}, proxy: true, hostPorts };
  }

  async destroy(id: string): Promise<void> {
    const abortSignal = AbortSignal.timeout(DESTROY_LIMIT_MS);
    const container = this.container(id);
    try {
      await container.remove({ force: true, v: true, abortSignal } as Docker.ContainerRemoveOptions);
    } catch (error) {
      if (hasStatus(error, 404)) return;
      if (!hasStatus(error, 409)) throw engineRefusal(error, this.options.operator);
      // It is already being removed.
      await container.wait({ condition: 'not-running', abortSignal }).catch(unlessMissing);
    }
  }

  /** The container ends and removes itself once its stdin is closed, unless an agent has taken it over. */
  release(id: string): void {
    if (this.closed) return this.remove(id);
    this.released.set(id, setTimeout(() => this.remove(id), SELF_REMOVAL_MS).unref());
  }

  async list(): Promise<string[]> {
    const filters = { label: [`${LABELS.install}=${this.options.install}`] };
    const containers = await this.docker.listContainers({
      all: true,
      filters,
      abortSignal: this.closing.signal,
    });
    const prefix = `/${this.nameOf('')}`;
    return containers
      .flatMap(({ Names }) => Names.filter((name) => name.startsWith(prefix)))
      .map((name) => name.slice(prefix.length));
  }

  async removeCheckout(name: string): Promise<void> {
    for (const volume of Object.values(this.volumesOf(name)))
      await this.docker.getVolume(volume).remove().catch(unlessMissing);
  }

  async close(): Promise<void> {
    this.closed = true;
    for (const id of this.released.keys()) this.remove(id);
    await within(DESTROY_LIMIT_MS, Promise.allSettled(this.unstarted));
    await sleep(SEND_MS);
    this.closing.abort();
  }

  private get docker(): Docker {
    return (this.client ??= connectEngine(this.options.operator));
  }

  private remove(id: string): void {
    clearTimeout(this.released.get(id));
    this.released.delete(id);
    if (!this.client) return;
    const options = { force: true, v: true, abortSignal: this.closing.signal };
    this.container(id).remove(options).catch(ignore);
  }

  /** One search at a time, whose progress goes to all who wait for it. */
  private findImage(): Promise<string> {
    const find = async (): Promise<string> => {
      const { operator, folder, install, newSandboxId } = this.options;
      this.image = await ensureImage({
        docker: this.docker,
        settings: operator.settings,
        folder,
        helper: { name: this.nameOf(newSandboxId()), install },
        progress: (text) => this.watchers.forEach((watcher) => watcher(text)),
        signal: this.closing.signal,
      });
      return this.image;
    };
    this.preparing ??= find()
      .catch((error: unknown) => Promise.reject(engineRefusal(error, this.options.operator)))
      .finally(() => (this.preparing = undefined));
    return this.preparing;
  }

  private async make(id: string, place: Place): Promise<Sandbox> {
    const create = (image: string): Promise<Docker.Container> => {
      if (this.closed) throw new Error('The executor is closed.');
      const { settings } = this.options.operator;
      const facts = {
        image,
        labels: labelsOf(this.options.install),
        volumes: this.volumesOf(place.checkout),
        place,
        settings,
      };
      return createContainer(this.docker, this.nameOf(id), containerSpec(facts));
    };
    // Someone may have removed the image since it was found.
    const container =
      (this.image && (await create(this.image).catch(unlessMissing))) ||
      (await create(await this.findImage()));
    if (this.closed) throw new Error('The executor is closed.');
    return attach(id, container);
  }

  private container(id: string): Docker.Container {
    return this.docker.getContainer(this.nameOf(id));
  }

  private nameOf(id: string): string {
    return `lemming-${this.options.install}-${id}`;
  }

  private volumesOf(checkout: string): { workspace: string; cache: string } {
    return { workspace: this.nameOf(checkout), cache: this.nameOf(`${checkout}-cache`) };
  }
}
