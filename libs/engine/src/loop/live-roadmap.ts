import { existsSync } from 'node:fs';
import { isRefusal, Refusal } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import { withLostWrites } from '@lemming/roadmap/old-copy.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { Roadmap } from '@lemming/roadmap/schema.js';

/** The roadmap as a run sees it: people edit the file meanwhile, and may leave it broken, away or out of date. */
export class LiveRoadmap {
  /** Why the file cannot be read now. */
  problem: string | undefined;
  private readonly openedAt = now();

  constructor(
    private readonly project: Pick<Project, 'store' | 'tasksFile' | 'folder'>,
    /** The last one that could be read. */
    public last: Roadmap,
    private readonly notice: (text: string) => void,
  ) {}

  async read(): Promise<Roadmap> {
    const saved = await this.project.store.read();
    if (this.whole(saved) !== saved) return this.update((roadmap) => roadmap);
    this.last = saved;
    return saved;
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
    const found = { oldCopy: false };
    this.last = await this.project.store.update((saved) => {
      const roadmap = this.whole(saved);
      found.oldCopy = roadmap !== saved;
      return change(roadmap);
    });
    if (found.oldCopy)
      this.notice(
        "An old copy of the roadmap was saved. Its edits stand, and this run's work is back in it.",
      );
    return this.last;
  }

  private whole(saved: Roadmap): Roadmap {
    return withLostWrites(this.unlessAway(saved), this.last, this.openedAt);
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
