import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Inject, Injectable } from '@nestjs/common';
import { messageOf, Refusal } from '@lemming/base/refusal.js';
import { markerFile } from '@lemming/commands/marker.js';
import { OWN_PROJECT } from '@lemming/commands/routes.js';
import { locateProject } from '@lemming/roadmap/locate.js';
import type { Project } from '@lemming/roadmap/project.js';
import { Options } from '../options.js';
import { serverFiles } from '../server-files.js';

/** One visible entry of a folder, and not a path. */
const PLAIN_NAME = /^[^./\\\0][^/\\\0]*$/;
const LONGEST_NAME_BYTES = 255;

/** The projects that this server serves: the subfolders of one folder, and without `--projects` the current one. */
@Injectable()
export class Projects {
  /** Holds the subfolders, and gets new projects. */
  readonly folder: string;
  private readonly served?: { name: string; folder: string };

  constructor(@Inject(Options) private readonly options: Options) {
    this.folder = options.projects ?? serverFiles(options.home).projects;
    try {
      mkdirSync(this.folder, { recursive: true });
    } catch (cause) {
      throw new Refusal(
        'invalid',
        `Cannot keep projects in ${this.folder} (${messageOf(cause)}). Name a folder.`,
      );
    }
    if (options.projects) return;
    const { folder } = this.locate(process.cwd(), options.tasksFile);
    this.served = { name: basename(folder) || 'root', folder };
    this.find(this.served.name);
  }

  names(): string[] {
    return this.present().filter((name) => !this.otherOwner(name));
  }

  /** Why each project that is there is not served. */
  ownedElsewhere(): Refusal[] {
    return this.present().flatMap((name) => this.otherOwner(name) ?? []);
  }

  /** By name. */
  all(): Map<string, Project> {
    return new Map(this.names().map((name) => [name, this.find(name)]));
  }

  find(name: string): Project {
    if (name === OWN_PROJECT) return this.find(this.onlyName());
    const isServed = name === this.served?.name;
    if (!isServed && !this.isSubfolder(name)) {
      throw new Refusal('not-found', `There is no project ${JSON.stringify(name)}. ${this.choices()}`);
    }
    const refusal = this.otherOwner(name);
    if (refusal) throw refusal;
    return isServed ? this.locate(process.cwd(), this.options.tasksFile) : this.locate(this.folderFor(name));
  }

  folderFor(name: string): string {
    return name === this.served?.name ? this.served.folder : join(this.folder, name);
  }

  private present(): string[] {
    const entries = existsSync(this.folder) ? readdirSync(this.folder).sort() : [];
    const names = entries.filter((name) => name !== this.served?.name && this.isSubfolder(name));
    return this.served ? [this.served.name, ...names] : names;
  }

  /** A server on the host cannot see the loop lock of one in a container, and would run its tasks a second time. */
  private otherOwner(name: string): Refusal | undefined {
    const marker = markerFile(this.folderFor(name));
    if (this.options.serverUrl || !existsSync(marker)) return undefined;
    return new Refusal(
      'conflict',
      `A server in a container owns the project ${JSON.stringify(name)}. Use that server, or delete ${marker} if it is gone for good.`,
    );
  }

  private onlyName(): string {
    if (this.served) return this.served.name;
    const [name, ...others] = this.names();
    if (name !== undefined && others.length === 0) return name;
    throw new Refusal(name === undefined ? 'not-found' : 'invalid', `Name a project. ${this.choices()}`);
  }

  private choices(): string {
    const names = this.names();
    if (names.length === 0) return 'This server has none yet: create one.';
    return `This server has ${names.slice(0, 10).join(', ')}${names.length > 10 ? ' and more' : ''}.`;
  }

  private isSubfolder(name: string): boolean {
    if (name === OWN_PROJECT || name === 'lost+found') return false;
    if (!PLAIN_NAME.test(name) || Buffer.byteLength(name) > LONGEST_NAME_BYTES) return false;
    // The slash makes it false for a file. A link that cannot be followed must not hide the other projects.
    return existsSync(`${join(this.folder, name)}/`);
  }

  /** Looked up each time, because `lemming init` moves a roadmap into its folder. */
  private locate(cwd: string, tasksFile?: string): Project {
    return locateProject({ cwd, home: this.options.home, tasksFile });
  }
}
