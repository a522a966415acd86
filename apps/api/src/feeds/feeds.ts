import { EventEmitter, once, setMaxListeners } from 'node:events';
import { realpathSync } from 'node:fs';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import { isRunning } from '@lemming/engine/state/run-state.js';
import type { Project } from '@lemming/roadmap/project.js';
import { LOG, type Log } from '@lemming/base/log.js';
import { Options } from '../options.js';
import { FeedPool } from './feed.js';
import { FileFeed, type WindowReader } from './file-feed.js';
import { PathWatcher } from './path-watcher.js';
import { RoadmapFeed } from './roadmap-feed.js';
import { RunFeed } from './run-feed.js';

/** All that can be followed. The sources are files, so a loop in another process shows like one of our own. */
@Injectable()
export class Feeds implements OnApplicationShutdown {
  readonly paths: PathWatcher;
  private readonly home: string;
  private readonly stopped = new AbortController();
  private readonly roadmaps = new FeedPool<RoadmapFeed>(this.stopped.signal);
  private readonly runs = new FeedPool<RunFeed>(this.stopped.signal);
  private readonly files = new FeedPool<FileFeed>(this.stopped.signal);

  constructor(@Inject(Options) { home, projects }: Options, @Inject(LOG) log: Log) {
    setMaxListeners(0, this.stopped.signal);
    this.home = realpathSync(home);
    this.paths = new PathWatcher([home, this.home, projects], (err) =>
      log.warn({ err }, 'Cannot watch for changes'),
    );
  }

  onApplicationShutdown(): void {
    this.stopped.abort();
  }

  roadmap({ tasksFile, store }: Project, listener: () => void, signal: AbortSignal): RoadmapFeed {
    return this.roadmaps.follow(tasksFile, (closed) => new RoadmapFeed(store, closed), listener, signal);
  }

  run(project: Project, listener: () => void, signal: AbortSignal): RunFeed {
    const create = (closed: AbortSignal) => new RunFeed(project, this.home, this.paths, closed);
    return this.runs.follow(project.stateDir, create, listener, signal);
  }

  /** Resolves when the roadmap has no loop, in any process. */
  async loopEnded(project: Project, signal: AbortSignal): Promise<void> {
    const changes = new EventEmitter();
    const done = new AbortController();
    this.run(project, () => changes.emit('change'), done.signal).newest();
    try {
      while (isRunning(project)) await once(changes, 'change', { signal });
    } finally {
      done.abort();
    }
  }

  file(path: string, read: WindowReader, listener: () => void, signal: AbortSignal): FileFeed {
    return this.files.follow(
      path,
      (closed) => new FileFeed(path, read, this.paths, closed),
      listener,
      signal,
    );
  }
}
