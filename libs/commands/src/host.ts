import type { Operator } from '@lemming/base/operator.js';
import type { AttemptAccess, Services } from '@lemming/engine/services.js';
import type { RunOptions, SideRun } from '@lemming/engine/state/run-record.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { Output } from './catalog.js';

export type TokenAccess = 'full' | 'read';

/** Who is calling. Whoever can run the CLI on the files has full access. */
export type Caller = TokenAccess | AttemptAccess;

/** Where operations are carried out: in the CLI's own process, or on a server. */
export interface Place {
  readonly home: string;
  /** A function, because most operations need no settings and reading them takes time. */
  operator(): Operator | Promise<Operator>;
  /** The project's own roadmap. Refuses an unknown name. `OWN_PROJECT` is the only project, if there is one. */
  project(name: string): Project;
  readonly host?: Host;
  /** Without a host: the tokens of the server that shares this home. */
  tokens?(): Promise<Tokens>;
}

/** For one run, in place of the server's own. */
export type Overrides = Partial<Pick<Services, 'env' | 'operator' | 'executor'>>;

/** What only a server can do. */
export interface Host {
  readonly delivery: 'in-process' | 'bullmq';
  projectNames(): string[];
  /** Where a project of this name would be. Once the folder exists, `Place.project` must find it. */
  folderFor(name: string): string;
  /** What the server's loops use, for `doctor`. */
  services(): Promise<Services>;
  /** Both resolve once the run is under way, and pass on its refusal: `conflict` if it has a loop already. */
  startLoop(project: Project, options: RunOptions, overrides?: Overrides): Promise<void>;
  /** Starts or resumes an `exec` or `auto` run. `project` is the project's own roadmap. */
  startRun(project: Project, run: SideRun, overrides?: Overrides): Promise<void>;
  /** Why no job could run now, with the remedy. It builds nothing and is quick. */
  problem(): Promise<string | undefined>;
  workers(): Promise<Worker[]>;
  readonly tokens: Tokens;
}

export type Worker = Output<'listWorkers'>['items'][number];
export type TokenInfo = Output<'listTokens'>['items'][number];

export interface Tokens {
  list(): TokenInfo[] | Promise<TokenInfo[]>;
  /** The only time that the secret is shown. Refuses a name that is taken. */
  create(name: string, access: TokenAccess): Promise<TokenInfo & { token: string }>;
  revoke(name: string): Promise<void>;
}
