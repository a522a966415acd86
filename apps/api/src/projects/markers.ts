import {
  existsSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  rmdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { Inject, Injectable, type OnApplicationBootstrap, type OnApplicationShutdown } from '@nestjs/common';
import { LOG, type Log } from '@lemming/base/log.js';
import { readInside } from '@lemming/base/read-inside.js';
import { hasCode } from '@lemming/base/refusal.js';
import { type Marker, markerFile } from '@lemming/commands/marker.js';
import { Feeds } from '../feeds/feeds.js';
import { Options } from '../options.js';
import { Projects } from './projects.js';

/** `git clean -x` removes a marker, and some mounts send no events. */
const RENEW_MS = 3000;

/**
 * Locks do not cross a container's boundary, so a server in one marks its projects, and a CLI on the host then
 * leaves their files to it. A crash leaves the marks, since the server will be back to resume its runs.
 */
@Injectable()
export class Markers implements OnApplicationBootstrap, OnApplicationShutdown {
  private readonly stopped = new AbortController();
  private readonly warned = new Set<string>();
  private renewal?: NodeJS.Timeout;

  constructor(
    @Inject(Options) private readonly options: Options,
    @Inject(Projects) private readonly projects: Projects,
    @Inject(Feeds) private readonly feeds: Feeds,
    @Inject(LOG) private readonly log: Log,
  ) {}

  onApplicationBootstrap(): void {
    const url = this.options.serverUrl;
    if (!url) {
      for (const refusal of this.projects.ownedElsewhere()) this.log.warn(refusal.message);
      return;
    }
    const markAll = () => this.forEach((folder, project) => mark(folder, { version: 1, project, url }));
    this.feeds.paths.watch(this.projects.folder, markAll, this.stopped.signal);
    this.renewal = setInterval(markAll, RENEW_MS);
    markAll();
  }

  /** A roadmap in this server's home is out of the host's sight. With no mark, a CLI there would begin a second one. */
  onApplicationShutdown(): void {
    if (!this.renewal) return;
    this.stopped.abort();
    clearInterval(this.renewal);
    this.forEach((folder, name) => {
      const project = this.projects.find(name);
      if (dirname(project.tasksFile) === project.folder || !existsSync(project.tasksFile)) unmark(folder);
    });
  }

  private forEach(change: (folder: string, project: string) => void): void {
    for (const project of this.projects.names()) {
      try {
        change(this.projects.folderFor(project), project);
        this.warned.delete(project);
      } catch (err) {
        if (!this.warned.has(project)) this.log.warn({ project, err }, "Cannot write the project's marker");
        this.warned.add(project);
      }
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
  const text = `${JSON.stringify(marker)}\n`;
  if (readInside(folder, markerFile(folder), Buffer.byteLength(text) + 1) === text) return;
  const { uid, gid } = statSync(folder);
  const own = (path: string) => process.getuid?.() === 0 && lchownSync(path, uid, gid);
  const folders = foldersOf(folder);
  for (const path of folders) if (mkdirSync(path, { recursive: true })) own(path);
  const files = {
    [join(folders[1], '.gitignore')]: '*\n',
    [markerFile(folder)]: text,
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
