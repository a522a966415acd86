import type { Operator } from '@lemming/base/operator.js';
import type { ApiRequest, ApiResponse, Executor } from '@lemming/queue/job.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { Roadmap, Task } from '@lemming/roadmap/schema.js';
import type { AttemptRecord, AttemptRequest, TranscriptEntry } from './state/attempt-record.js';
import type { RunRecord } from './state/run-record.js';

/** What a loop needs from the program that hosts it. */
export interface Services {
  readonly operator: Operator;
  readonly executor: Executor;
  /** Answers the `lemming` inside a sandbox. */
  readonly serve: (access: AttemptAccess, request: ApiRequest) => Promise<ApiResponse>;
  /** Variables that the operator named for agents. They are never stored. */
  readonly env?: Readonly<Record<string, string>>;
  /** The executor is closed after this one run. */
  readonly endsWithRun?: boolean;
  readonly observe?: (event: RunEvent) => void;
}

/** What the holder of one job's token can reach. */
export interface AttemptAccess {
  readonly project: Project;
  /** `task` is the agent and `review` a review hook. `roadmap` is a roadmap hook. `reader` plans or reviews a run. */
  readonly role: 'task' | 'review' | 'roadmap' | 'reader';
  /** Absent for a reader. */
  readonly taskId?: string;
  /** The last roadmap that could be read, so that work goes on while the file is broken. */
  roadmap(): Promise<Roadmap>;
  /** Changes the roadmap only while this attempt is the current one. `adds` counts against the run's cap. */
  update(change: (roadmap: Roadmap) => Roadmap, options?: { adds: number }): Promise<Roadmap>;
  /** A progress note on its own task. It is held while the file is broken. */
  note(text: string): Promise<void>;
  /** How the agent wants its task to end. The last request counts. */
  request(request: AttemptRequest): void;
  /** The structured result that the prompt asked for. Refuses, saying what is wrong, one that does not fit. */
  submit(result: unknown): void;
}

export type RunEvent =
  | { readonly type: 'run-started'; readonly run: RunRecord }
  /** One line for the operator: the landing mode, an image build, a pause, a wait, a phase of `auto`. */
  | { readonly type: 'notice'; readonly text: string }
  | {
      readonly type: 'attempt-started';
      readonly task: Task;
      readonly attempt: AttemptRecord;
      readonly of: number;
    }
  | { readonly type: 'activity'; readonly task: string; readonly event: TranscriptEntry['event'] }
  /** `task` is as the attempt left it; absent if it was deleted meanwhile. */
  | { readonly type: 'attempt-ended'; readonly task?: Task; readonly attempt: AttemptRecord };

export interface RunSummary {
  readonly run: RunRecord;
  /** The tasks that this run worked on, as it left them. */
  readonly tasks: readonly Task[];
  /** Tasks that are still waiting. */
  readonly left: number;
}
