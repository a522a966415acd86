import type { Setup } from '@lemming/queue/job.js';
import type { Config, Verdict } from '@lemming/roadmap/schema.js';
import type { Change, Workspace } from '@lemming/workspace/workspace.js';
import type { CheckRecord } from '../state/attempt-record.js';

export interface CheckJob extends Pick<CheckRecord, 'on'> {
  /** Absent for `--in-place`, where the folder itself is checked. */
  readonly commit?: string;
  readonly command: string;
  readonly setup?: Setup;
  /** A folder of the project to put first on PATH. */
  readonly bin?: string;
}

export type CheckExit = {
  readonly seconds: number;
  /** The head and the tail of it. */ readonly output: string;
} & (
  | { readonly kind: 'exited'; readonly code: number }
  | { readonly kind: 'timed-out' | 'out-of-memory' | 'setup-failed' }
);

export interface CheckRequest {
  /** The change that would land, or for `--in-place` the user's folder and the file that `markTests` wrote. */
  readonly subject:
    | { readonly workspace: Workspace; readonly change: Change }
    | { readonly folder: string; readonly marks?: string };
  /** As they stood before the attempt, with a task's own check in place of the project's. */
  readonly config: Pick<Config, 'check' | 'setup' | 'checks'>;
  /** The reason that the agent gave with `complete --waive`. */
  readonly waiver?: string;
  /** Results are kept here, by tree, command and `environment`. */
  readonly sharedDir: string;
  /** Changes when the sandbox, its image or its variables do. */
  readonly environment: string;
  /** Runs a command in a new sandbox. What it throws must be passed on. */
  readonly run: (job: CheckJob) => Promise<CheckExit>;
}

export type Judgement = { readonly checks: readonly CheckRecord[] } & (
  | {
      readonly kind: 'accepted';
      readonly verdict: Verdict;
      /** The check fails on this tree: it was waived, or checks are advisory. */
      readonly red: boolean;
      readonly warnings: readonly string[];
    }
  /** The note tells the next attempt what failed and what it can do. */
  | { readonly kind: 'rejected'; readonly note: string }
  /** No fault of the change. One line with the remedy. */
  | { readonly kind: 'could-not-run'; readonly message: string }
);
