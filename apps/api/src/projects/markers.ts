import { lchownSync, lstatSync, mkdirSync, rmdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Inject, Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { hasCode } from '@lemming/base/refusal.js';
import { type Marker, markerFile } from '@lemming/commands/marker.js';
import { Feeds } from '../feeds/feeds.js';
import { LOG, type Log } from '@lemming/base/log.js';
import { Options } from '../options.js';
import { Projects } from './projects.js';

/**
 * Locks do not cross a container's boundary, so a server in one marks its projects, and a CLI on the host then
 * leaves their files to it. A crash leaves the marks, since the server will be back to resume its runs.
 */
@Injectable()
export class Markers implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly stopped = new AbortController();
  private marked = new Set<string>();

  constructor(
    @Inject(Options) private readonly options: Options,
    @Inject(Projects) private readonly projects: Projects,
    @Inject(Feeds) private readonly feeds: Feeds,
    @Inject(LOG) private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    const url = this.options.serverUrl;
    if (!url) return;
    const markAll = (changed?: string) => {
      const names = this.projects.names();
      for (const project of names.filter((name) => name === changed || !this.marked.has(name))) {
        this.tryOn(project, (folder) => mark(folder, { version: 1, project, url }));
      }
      this.marked = new Set(names);
    };
    this.feeds.paths.watch(this.projects.folder, markAll, this.stopped.signal);
    markAll();
  }

  onApplicationShutdown(): void {
    this.stopped.abort();
    for (const project of this.marked) this.tryOn(project, unmark);
  }

  private tryOn(project: string, change: (folder: string) => void): void {
    try {
      change(this.projects.folderFor(project));
    } catch (err) {
      this.log.warn({ project, err }, "Cannot write the project's marker");
    }
  }
}

/** The two folders that hold a marker, outer first. A cloned project may have put a link in their place. */
function foldersOf(folder: string): [string, string] {
  const inner = dirname(markerFile(folder));
  const folders: [string, string] = [dirname(inner), inner];
  const link = folders.find((path) => lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink());
  if (link) throw new Error(`${link} is a symbolic link`);
  return folders;
}

function mark(folder: string, marker: Marker): void {
  const { uid, gid } = statSync(folder);
  const own = (path: string) => process.getuid?.() === 0 && lchownSync(path, uid, gid);
  const folders = foldersOf(folder);
  for (const path of folders) if (mkdirSync(path, { recursive: true })) own(path);
  const files = {
    [join(folders[1], '.gitignore')]: '*\n',
    [markerFile(folder)]: `${JSON.stringify(marker)}\n`,
  };
  for (const [path, content] of Object.entries(files)) {
    rmSync(path, { force: true });
    writeFileSync(path, content, { flag: 'wx' });
    own(path);
  }
}

function unmark(folder: string): void {
  const [outer, inner] = foldersOf(folder);
  rmSync(inner, { recursive: true, force: true });
  try {
    rmdirSync(outer);
  } catch (error) {
    if (!hasCode(error, 'ENOTEMPTY', 'ENOENT')) throw error;
  }
}
