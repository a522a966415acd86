import { setMaxListeners } from 'node:events';
import { join } from 'node:path';
import { Inject, Injectable } from '@nestjs/common';
import { isRefusal } from '@lemming/base/refusal.js';
import type { Subscription } from '@lemming/commands/live.js';
import { sideRoadmap } from '@lemming/commands/side-roadmap.js';
import { readLogWindow, readTranscriptWindow } from '@lemming/commands/windows.js';
import { listRuns } from '@lemming/engine/runs/side-runs.js';
import { taskFiles } from '@lemming/engine/state/task-files.js';
import type { Project } from '@lemming/roadmap/project.js';
import { findTask } from '@lemming/roadmap/transitions.js';
import { Feeds } from '../feeds/feeds.js';
import type { Version } from '../feeds/roadmap-feed.js';
import { Projects } from '../projects/projects.js';
import { frame, sharedFrame } from './frames.js';
import type { Pull, Topic } from './viewer.js';

/** Older runs have no loop, so only their coming and going is watched. */
const WATCHED_RUNS = 100;

type On<T extends Subscription['topic']> = Extract<Subscription, { topic: T }>;

/** What each subscription sends. */
@Injectable()
export class Topics {
  constructor(
    @Inject(Feeds) private readonly feeds: Feeds,
    @Inject(Projects) private readonly projects: Projects,
  ) {}

  of(asked: Subscription): Topic {
    return (wake, signal) => {
      switch (asked.topic) {
        case 'roadmap':
          return this.roadmap(asked, wake, signal);
        case 'log':
        case 'transcript':
          return this.file(asked, wake, signal);
        case 'attempts':
          return this.attempts(asked, wake, signal);
        case 'projects':
          return changes(asked.id, signal, (round) => this.watchProjects(wake, round));
        case 'runs':
          return changes(asked.id, signal, (round) => this.watchRuns(this.find(asked), wake, round));
      }
    };
  }

  private roadmap(asked: On<'roadmap'>, wake: () => void, signal: AbortSignal): Pull {
    const { id } = asked;
    const project = this.find(asked);
    const roadmaps = this.feeds.roadmap(project, wake, signal);
    const runs = this.feeds.run(project, wake, signal);
    const seen: { version?: Version; fault?: string; run?: string } = {
      version: roadmaps.find(asked.cursor),
    };
    return async () => {
      const frames = [];
      try {
        const version = await roadmaps.newest();
        if (version !== seen.version || seen.fault) {
          frames.push(sharedFrame('roadmap', id, roadmaps.step(seen.version, version)));
        }
        Object.assign(seen, { version, fault: undefined });
      } catch (error) {
        if (!isRefusal(error, 'broken-roadmap')) throw error;
        const { code, message } = error;
        if (message !== seen.fault) frames.push(frame({ event: 'refused', data: { id, code, message } }));
        seen.fault = message;
      }
      const { json } = runs.newest();
      if (json !== seen.run) frames.push(sharedFrame('run', id, json));
      seen.run = json;
      return frames;
    };
  }

  private async file(asked: On<'log' | 'transcript'>, wake: () => void, signal: AbortSignal): Promise<Pull> {
    const files = await this.filesOf(asked);
    const feed =
      asked.topic === 'log'
        ? this.feeds.file(files.log, readLogWindow, wake, signal)
        : this.feeds.file(files.transcript(asked.attempt), readTranscriptWindow, wake, signal);
    let { cursor } = asked;
    let file: string | undefined;
    return async () => {
      const first = file === undefined;
      const replaced = Boolean(file) && feed.file !== file;
      file = feed.file;
      let window = await feed.window(replaced ? 0 : cursor);
      if (window.size < (cursor ?? 0) && window.start > 0) window = await feed.window(0);
      if (!first && window.start === cursor && window.end === cursor) return [];
      cursor = window.end;
      if (window.end < window.size) wake();
      return [sharedFrame(asked.topic, asked.id, window.json)];
    };
  }

  private async attempts(asked: On<'attempts'>, wake: () => void, signal: AbortSignal): Promise<Pull> {
    const { attempts } = await this.filesOf(asked);
    return changes(asked.id, signal, (round) => this.feeds.paths.watch(attempts, onRecords(wake), round));
  }

  private watchProjects(wake: () => void, signal: AbortSignal): void {
    this.feeds.paths.watch(this.projects.folder, wake, signal);
    for (const project of this.projects.all().values()) {
      this.feeds.roadmap(project, wake, signal);
      this.feeds.run(project, wake, signal);
    }
  }

  private watchRuns(project: Project, wake: () => void, signal: AbortSignal): void {
    const folder = join(project.sharedDir, 'runs');
    this.feeds.paths.watch(folder, wake, signal);
    for (const { id } of listRuns(project).slice(0, WATCHED_RUNS)) {
      this.feeds.paths.watch(join(folder, id), onRecords(wake), signal);
      this.feeds.run(sideRoadmap(project, id), wake, signal);
    }
  }

  private find({ project, run }: { project: string; run?: string }): Project {
    const own = this.projects.find(project);
    return run === undefined ? own : sideRoadmap(own, run);
  }

  private async filesOf(asked: On<'log' | 'transcript' | 'attempts'>) {
    const project = this.find(asked);
    return taskFiles(project, findTask(await project.store.read(), asked.task).id);
  }
}

/** Sends `changed`. What is to be watched may have changed too, so each round sets its watches anew. */
function changes(id: string, signal: AbortSignal, watch: (round: AbortSignal) => void): Pull {
  let round = new AbortController();
  signal.addEventListener('abort', () => round.abort());
  return () => {
    if (signal.aborted) return [];
    const last = round;
    round = new AbortController();
    setMaxListeners(0, round.signal);
    try {
      watch(round.signal);
    } finally {
      last.abort();
    }
    return [frame({ event: 'changed', data: { id } })];
  };
}

/** Passes over logs, transcripts and half-written files. */
function onRecords(wake: () => void): (name?: string) => void {
  return (name) => {
    if (name === undefined || /\.(json|yml)$/.test(name)) wake();
  };
}
