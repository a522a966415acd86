import { randomUUID } from 'node:crypto';
import type { RoadmapStore } from '@lemming/roadmap/project.js';
import type { Roadmap } from '@lemming/roadmap/schema.js';
import { Feed } from './feed.js';
import { changeBetween, isEmpty } from './roadmap-change.js';

const KEPT_VERSIONS = 32;

export interface Version {
  readonly cursor: string;
  readonly roadmap: Roadmap;
}

/** A roadmap's recent versions. It reads the file only when someone asks after a change. */
export class RoadmapFeed extends Feed {
  /** Newest first. Only those that share tasks with the newest are kept, so each costs little more than a list. */
  private versions: Version[] = [];
  private reading?: Promise<Version>;
  private stale = true;
  private readonly steps = new Map<Version | undefined, { to: Version; json: string }>();

  constructor(
    private readonly store: RoadmapStore,
    closed: AbortSignal,
  ) {
    super();
    store.watch(() => {
      this.stale = true;
      this.notify();
    }, closed);
  }

  find(cursor: string | undefined): Version | undefined {
    return this.versions.find((version) => version.cursor === cursor);
  }

  /** Reads follow one another, so that a slow one cannot put an older roadmap after a newer. */
  newest(): Promise<Version> {
    if (this.reading && !this.stale) return this.reading;
    this.stale = false;
    const read = () => this.read();
    this.reading = this.reading?.then(read, read) ?? read();
    return this.reading;
  }

  /** The body of a `roadmap` frame, worked out once for all viewers that make the same step. */
  step(from: Version | undefined, to: Version): string {
    const known = this.steps.get(from);
    if (known?.to === to) return known.json;
    const json = JSON.stringify({ cursor: to.cursor, change: changeBetween(from?.roadmap, to.roadmap) });
    this.steps.set(from, { to, json });
    return json;
  }

  private async read(): Promise<Version> {
    const roadmap = await this.store.read();
    const [last] = this.versions;
    if (last && isEmpty(changeBetween(last.roadmap, roadmap))) return last;
    const version = { cursor: randomUUID(), roadmap };
    const kept = this.versions.filter(
      (older, age) => age < KEPT_VERSIONS && mostlyShared(older.roadmap, roadmap),
    );
    this.versions = [version, ...kept];
    this.steps.clear();
    return version;
  }
}

/** A file that was parsed afresh shares no task with its past, and 32 copies of a large one would fill memory. */
function mostlyShared({ tasks: older }: Roadmap, { tasks: newer }: Roadmap): boolean {
  return older.length < 200 || older.filter((task, index) => task === newer[index]).length > older.length / 2;
}
