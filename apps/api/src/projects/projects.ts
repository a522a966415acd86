import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Inject, Injectable } from '@nestjs/common';
import { messageOf, Refusal } from '@lemming/base/refusal.js';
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
  }

  names(): string[] {
    const entries = existsSync(this.folder) ? readdirSync(this.folder).sort() : [];
    const names = entries.filter((name) => name !== this.served?.name && this.isSubfolder(name));
    return this.served ? [this.served.name, ...names] : names;
  }

  /** By name. */
  all(): Map<string, Project> {
    return new Map(this.names().map((name) => [name, this.find(name)]));
  }

  find(name: string): Project {
    if (name === OWN_PROJECT) return this.find(this.onlyName());
    if (name === this.served?.name) return this.locate(process.cwd(), this.options.tasksFile);
    if (this.isSubfolder(name)) return this.locate(join(this.folder, name));
    throw new Refusal('not-found', `There is no project ${JSON.stringify(name)}. ${this.choices()}`);
  }

  folderFor(name: string): string {
    return name === this.served?.name ? this.served.folder : join(this.folder, name);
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
    return statSync(join(this.folder, name), { throwIfNoEntry: false })?.isDirectory() ?? false;
  }

  /** Looked up each time, because `lemming init` moves a roadmap into its folder. */
  private locate(cwd: string, tasksFile?: string): Project {
    return locateProject({ cwd, home: this.options.home, tasksFile });
  }
}
