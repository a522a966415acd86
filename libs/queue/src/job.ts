import type { Readable } from 'node:stream';

/**
 * Places that only the sandbox knows. The supervisor replaces these marks in a launch's argv, env and files,
 * never in its prompt. An argument or variable cannot hold NUL, so nobody's text is mistaken for one.
 */
export const IN_SANDBOX = {
  /** The supervisor's address, such as `http://127.0.0.1:8999`. It serves `/api`, `/model` and `/web`. */
  gateway: '\0gateway\0',
  /** An empty folder of this job alone, outside the checkout. It is HOME unless `hostLogin` is set. */
  home: '\0home\0',
  promptFile: '\0prompt-file\0',
  /** The folder that the launch starts in. */
  folder: '\0folder\0',
} as const;

/** One run of one program in one throwaway sandbox: an agent, a hook or a check. Plain JSON. */
export interface Job {
  /** Unique, and safe in file, ref and container names. */
  readonly id: string;
  /** The project's key. Checkouts are reused within one project and pool, and never across. */
  readonly project: string;
  readonly pool: Pool;
  readonly source: Source;
  readonly setup?: Setup;
  readonly launch: Launch;
  readonly gateway: GatewayRules;
  /** What the sandbox shows on `/api`, and as its API key on `/model`. It dies with the job. */
  readonly token: string;
  /** Values that the executor removes from output, notices and API requests before the link sees them. */
  readonly secrets: readonly string[];
  /** Whether changes are checkpointed while the program runs and saved at its end, however it ends. */
  readonly saves: boolean;
  /** No job of its pool is expected after it, so no sandbox is started ahead. */
  readonly last?: boolean;
}

export type Pool = 'agent' | 'check';

export type Source =
  | {
      readonly kind: 'checkout';
      readonly commit: string;
      /** The project's folder inside the checkout; empty at the root. */
      readonly subfolder: string;
      /** Lost jobs. If a checkout here still holds the unsaved work of one, go on in that, and ignore `commit`. */
      readonly resumes?: readonly string[];
    }
  | { readonly kind: 'in-place'; readonly folder: string; readonly readOnly: readonly string[] };

/** A shell command that installs dependencies. It runs only if the checkout was last set up with another key. */
export interface Setup {
  readonly command: string;
  readonly key: string;
  /** A check needs it to succeed. An agent starts anyway, since mending it may be the task. */
  readonly required: boolean;
}

/**
 * The supervisor adds HOME, PATH (with `lemming`), TZ, the proxy variables, LEMMING_URL, LEMMING_TOKEN and,
 * where there is a prompt, LEMMING_PROMPT_FILE. Stdin is always closed.
 */
export interface Launch {
  readonly argv: readonly string[];
  readonly env: Readonly<Record<string, string>>;
  readonly prompt?: string;
  readonly promptOnStdin?: boolean;
  /** Written under `IN_SANDBOX.home` first, by relative path. Content that starts with `#!` is executable. */
  readonly files?: Readonly<Record<string, string>>;
  /** Paths under `IN_SANDBOX.home` whose last content comes back in the result. */
  readonly keepFiles?: readonly string[];
  /** One of `files`: a login in JSON that the program may renew. Each new form is told at once, and is secret too. */
  readonly loginFile?: string;
  /** Under `--sandbox none`, keep the user's own HOME, so that their logins and tools work. */
  readonly hostLogin?: boolean;
}

export interface GatewayRules {
  readonly network: 'none' | 'default' | 'open';
  /** Hosts that the operator named. Only a `host:port` from here may be a private address. */
  readonly allowHosts: readonly string[];
  /** Hosts that the runner itself must reach, such as its provider's for a subscription. */
  readonly runnerHosts: readonly string[];
  readonly model?: ModelRoute;
  /** Opens `GET /web?url=…`: read-only, to public addresses, and to the operator's search server if named. */
  readonly web?: { readonly searchUrl?: string };
}

/** `/model/<path>` goes to `<upstream>/<path>`, with the real key in place of the job's token. */
export interface ModelRoute {
  readonly upstream: string;
  /** The path prefixes that pass, such as `/v1/messages`. */
  readonly paths: readonly string[];
  readonly credential?: { readonly header: string; readonly value: string };
}

export interface ApiRequest {
  readonly method: string;
  /** With its query, such as `/api/projects/-/tasks?limit=5`. */
  readonly path: string;
  readonly body?: unknown;
}

export interface ApiResponse {
  readonly status: number;
  readonly body: unknown;
}

export type Notice =
  /** Slow preparation, such as a line of an image build. */
  | { readonly kind: 'progress'; readonly text: string }
  /** The launch's program is now running. Time limits count from here. */
  | { readonly kind: 'started'; readonly worker: string }
  | { readonly kind: 'egress-refused'; readonly host: string; readonly port: number; readonly reason: string }
  | { readonly kind: 'web'; readonly url: string; readonly status: number }
  /** The new content of the launch's `loginFile`, and the secrets in it. It is the one notice that is not redacted. */
  | { readonly kind: 'renewed'; readonly login: string; readonly secrets: readonly string[] }
  | ModelNotice;

/** The gateway's view of one model response. Status 0 means that the provider could not be reached. */
export interface ModelNotice {
  readonly kind: 'model';
  readonly status: number;
  /** For errors only: the headers, and the start of the body. */
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: string;
  /** For a success, once its body has ended: the tokens that it reported. Input includes the cached ones. */
  readonly tokens?: { readonly input: number; readonly output: number; readonly cached: number };
}

export type OutputStream = 'stdout' | 'stderr' | 'setup';

export interface SavedWork {
  /** Whose work it is: this job's, or an earlier one's found in a checkout that is about to be reset. */
  readonly job: string;
  readonly commit: string;
  readonly bundle: Readable;
}

/** What the loop offers to whoever executes a job. Every call is refused once the job has ended. */
export interface JobLink {
  /** A bundle with the job's commit, less the commits in `have`. Undefined if nothing is missing. */
  bundle(have: readonly string[]): Promise<Readable | undefined>;
  /** Resolves once the work is stored. It is not called while the files are as they were last saved. */
  save(work: SavedWork): Promise<void>;
  /** Wait for it before sending more: that is the back pressure. */
  output(stream: OutputStream, chunk: Buffer): Promise<void>;
  api(request: ApiRequest): Promise<ApiResponse>;
  notice(notice: Notice): void;
}

export type JobResult = { readonly files?: Readonly<Record<string, string>> } & (
  | { readonly kind: 'exited'; readonly code: number; readonly outOfMemory: boolean }
  /** The signal ended it. */
  | { readonly kind: 'stopped' }
  | { readonly kind: 'setup-failed'; readonly code: number }
  /** The program ran, but the link refused its work, say for its size. */
  | { readonly kind: 'unsaved'; readonly message: string }
  /** No engine, no image or no such program: one line with the remedy. */
  | { readonly kind: 'cannot-start'; readonly message: string }
  /** The sandbox or its worker died. Work since the last checkpoint may still be in its checkout. */
  | { readonly kind: 'lost'; readonly message: string }
);

/** Runs jobs, here or by delivering them to workers. */
export interface Executor {
  /**
   * Waits for room, then runs the job. When it resolves, every process of the job is dead or shut out, and all
   * output and work have gone through the link. It reports trouble as a result, and does not reject.
   */
  run(job: Job, link: JobLink, signal: AbortSignal): Promise<JobResult>;
  /** A hint that a job for this project and pool is likely soon, so that a sandbox can start ahead of it. */
  warm(project: string, pool: Pool): void;
  /** Throws an `unavailable` refusal if no job could run. Quick when all is well. */
  preflight(progress: (text: string) => void): Promise<void>;
  close(): Promise<void>;
}
