import type { Roadmap } from './schema.js';

/** A folder and one roadmap for it. */
export interface Project {
  /** Stable, the same for all roadmaps of the project, and safe in file, label and volume names. */
  readonly key: string;
  readonly folder: string;
  readonly tasksFile: string;
  /** This roadmap's attempt records, logs and run state. */
  readonly stateDir: string;
  /** What all roadmaps of the project share: the bare repository, check results, memory, `runs/`. */
  readonly sharedDir: string;
  /** Set for the roadmap of an `exec`, `chat` or `auto` run, whose `stateDir` is `<sharedDir>/runs/<run>`. */
  readonly run?: string;
  readonly store: RoadmapStore;
}

/** Both methods throw a `broken-roadmap` refusal that names the line, and then leave the file's bytes alone. */
export interface RoadmapStore {
  /** The file as it is now; the same object while its bytes are unchanged. A missing file is an empty roadmap. */
  read(): Promise<Roadmap>;
  /**
   * Takes the lock, picks up hand edits, applies `change` and writes only what differs, atomically and synced.
   * `change` may be called again if a hand edit arrives meanwhile. What it throws is passed on.
   */
  update(change: (roadmap: Roadmap) => Roadmap): Promise<Roadmap>;
  /** Calls `listener` soon after the file may have changed, by any writer, until `signal` aborts. */
  watch(listener: () => void, signal: AbortSignal): void;
}
