import { createHash } from 'node:crypto';
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { Refusal } from '@lemming/base/refusal.js';
import { quoted } from './faults.js';
import type { Project } from './project.js';
import { openStore } from './store/store.js';

export interface Whereabouts {
  readonly cwd: string;
  readonly home: string;
  readonly tasksFile?: string;
}

const FILE_NAME = 'tasks.yml';

/** Finds the roadmap and its state folder where lemming-cli keeps them. Creates nothing. */
export function locateProject(where: Whereabouts): Project {
  const cwd = realFolder(where.cwd);
  const home = realFolder(where.home);
  const tasksFile = where.tasksFile ? named(resolve(cwd, where.tasksFile)) : defaultFile(cwd, home);
  const holder = dirname(tasksFile);
  const inHome = isStateFolder(holder, home);
  const stateDir = inHome && dirname(holder) === home ? holder : join(home, shortHash(tasksFile));
  return {
    key: shortHash(stateDir),
    folder: inHome ? cwd : holder,
    tasksFile,
    stateDir,
    sharedDir: stateDir,
    store: openStore(tasksFile, stateDir),
  };
}

/** The roadmap of one `exec`, `chat` or `auto` run of a project. */
export function runProject(project: Project, runId: string): Project {
  if (!/^\w[\w.-]{0,127}$/.test(runId)) {
    throw new Refusal('invalid', `${quoted(runId)} is not a run id. \`lemming runs\` lists them.`);
  }
  const stateDir = join(project.sharedDir, 'runs', runId);
  const tasksFile = join(stateDir, FILE_NAME);
  return { ...project, run: runId, tasksFile, stateDir, store: openStore(tasksFile, stateDir) };
}

function defaultFile(cwd: string, home: string): string {
  const local = join(cwd, FILE_NAME);
  return existsSync(local) ? local : join(home, shortHash(cwd), FILE_NAME);
}

/** The file itself may be a link: its project is where the link is. */
function named(path: string): string {
  return join(realFolder(dirname(path)), basename(path));
}

/** Only our own folders count, since an operator may keep projects below home as well. */
function isStateFolder(folder: string, home: string): boolean {
  const [first = ''] = relative(home, folder).split(sep);
  return /^([\da-f]{12}|exec-.+)$/.test(first);
}

/** Resolves links in as much of the path as exists. */
function realFolder(path: string): string {
  const absolute = resolve(path);
  if (existsSync(absolute)) return realpathSync.native(absolute);
  return join(realFolder(dirname(absolute)), basename(absolute));
}

function shortHash(path: string): string {
  return createHash('sha256').update(path).digest('hex').slice(0, 12);
}
