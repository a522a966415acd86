import { isRefusal } from '@lemming/base/refusal.js';
import type { RoadmapStore } from '@lemming/roadmap/project.js';
import type { Roadmap } from '@lemming/roadmap/schema.js';

/** The roadmap as a run sees it: people edit the file meanwhile, and may leave it broken for a while. */
export class LiveRoadmap {
  /** Why the file cannot be read now. */
  problem: string | undefined;

  constructor(
    private readonly store: RoadmapStore,
    /** The last one that could be read. */
    public last: Roadmap,
  ) {}

  async readOrLast(): Promise<Roadmap> {
    try {
      this.last = await this.store.read();
      this.problem = undefined;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      this.problem = error.message;
    }
    return this.last;
  }

  async update(change: (roadmap: Roadmap) => Roadmap): Promise<Roadmap> {
    this.last = await this.store.update(change);
    return this.last;
  }
}
