import type { RunView } from '@lemming/engine/state/run-record.js';
import { runView } from '@lemming/engine/state/run-state.js';
import type { Project } from '@lemming/roadmap/project.js';
import { Feed } from './feed.js';
import type { PathWatcher } from './path-watcher.js';

const SETTLE_MS = 5;
const RUNNING_MS = 2000;

/** Whether a roadmap's loop runs, in this process or another, and how it is doing. */
export class RunFeed extends Feed {
  private current?: { view: RunView; json: string };
  private due = false;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly project: Project,
    private readonly home: string,
    paths: PathWatcher,
    closed: AbortSignal,
  ) {
    super();
    const changed = (name?: string) => {
      if (this.due || name?.endsWith('.log')) return;
      this.due = true;
      this.lookIn(SETTLE_MS);
    };
    paths.watch(project.stateDir, changed, closed);
    paths.watch(home, changed, closed);
    closed.addEventListener('abort', () => clearTimeout(this.timer));
  }

  /** The view, and the body of its `run` frame. */
  newest(): { view: RunView; json: string } {
    return this.current ?? this.look();
  }

  /** No file changes when a loop dies or a wait runs out, so those are looked for. */
  private look() {
    const view = runView(this.project, this.home);
    this.current = { view, json: JSON.stringify({ run: view }) };
    if (view.running || view.waits.length > 0) this.lookIn(RUNNING_MS);
    return this.current;
  }

  private lookIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const before = this.current?.json;
      this.due = false;
      try {
        if (this.look().json === before) return;
      } catch {
        // Each follower meets the same error in `newest`, and reports it.
        this.current = undefined;
      }
      this.notify();
    }, ms).unref();
  }
}
