import { existsSync } from 'node:fs';
import { isRefusal, Refusal } from '@lemming/base/refusal.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { Roadmap } from '@lemming/roadmap/schema.js';

/** The roadmap as a run sees it: people edit the file meanwhile, and may leave it broken or away for a while. */
export class LiveRoadmap {
  /** Why the file cannot be read now. */
  problem: string | undefined;

  constructor(
    private readonly project: Pick<Project, 'store' | 'tasksFile' | 'folder'>,
    /** The last one that could be read. */
    public last: Roadmap,
  ) {}

  async read(): Promise<Roadmap> {
    this.last = this.unlessAway(await this.project.store.read());
    return this.last;
  }

  async readOrLast(): Promise<Roadmap> {
    try {
      await this.read();
      this.problem = undefined;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      this.problem = error.message;
    }
    return this.last;
  }

  async update(change: (roadmap: Roadmap) => Roadmap): Promise<Roadmap> {
    this.last = await this.project.store.update((roadmap) => change(this.unlessAway(roadmap)));
    return this.last;
  }

  /** A missing file reads as an empty roadmap, which would cancel every attempt and end the run as finished. */
  private unlessAway(roadmap: Roadmap): Roadmap {
    const { tasksFile, folder } = this.project;
    const emptied = roadmap.tasks.length === 0 && this.last.tasks.length > 0;
    if (emptied && !existsSync(tasksFile) && existsSync(folder))
      throw new Refusal('broken-roadmap', `${tasksFile} is gone. Put it back, or stop the run.`);
    return roadmap;
  }
}
