import type { Operator } from '@lemming/base/operator.js';
import type { GatewayRules, Launch, ModelNotice } from '@lemming/queue/job.js';
import type { AgentEvent } from './events.js';

export interface RunnerRequest {
  /** As the user wrote it: `claude`, `claude --model opus`, `my-tool --input={{prompt}}`. */
  readonly command: string;
  readonly prompt: string;
  /** The task's own description. Absent for hooks and planners. */
  readonly task?: string;
  readonly model?: string;
  readonly effort?: 'low' | 'medium' | 'high' | 'ultra';
  /** What followed `--`. */
  readonly args: readonly string[];
  readonly yolo: boolean;
  readonly defaults: boolean;
  /** The job's token, which stands in for the API key. */
  readonly token: string;
  /** 0 means none. */
  readonly timeLimitSeconds: number;
  /** US dollars left under the caps, for a CLI that states its cost only at its end and so must stop itself. */
  readonly maxCost?: number;
  /** The JSON Schema of the result that is asked for, for runners that have structured output. */
  readonly resultSchema?: object;
  /** The project's check, for a runner that verifies its own work. */
  readonly check?: string;
  /** A file in the state folder that carries a conversation from one turn to the next. */
  readonly conversationFile?: string;
  readonly project: { readonly folder: string; readonly sharedDir: string };
  readonly operator: Operator;
}

export interface Credential {
  readonly kind: 'api-key' | 'subscription' | 'host-login' | 'none';
  /** The same for all runs that share a usage limit. It gives nothing of the secret away. */
  readonly id: string;
  /** Where it was found, for people: a variable's name or a file's path. */
  readonly source?: string;
}

/** Turns one run's output into events. Bad input gives no event; it never throws. */
export interface EventReader {
  line(stream: 'stdout' | 'stderr', text: string): AgentEvent[];
  modelResponse(notice: ModelNotice): AgentEvent[];
  exit(code: number): AgentEvent[];
}

export interface RunnerPlan {
  readonly launch: Launch;
  readonly gateway: Pick<GatewayRules, 'runnerHosts' | 'model' | 'web'>;
  readonly secrets: readonly string[];
  readonly reader: EventReader;
  /** Takes the new content of the launch's `loginFile`, so that a crash cannot lose it. */
  readonly renew?: (login: string) => void;
  /** Called exactly once, however the job ended, with the `keepFiles` that came back. */
  finish(files: Readonly<Record<string, string>>): Promise<void>;
}

/** A runner command, matched to its adapter and to the one credential that it will use. */
export interface Runner {
  /** The adapter's name, or a custom command's base name. */
  readonly name: string;
  readonly credential: Credential;
  /** Whether its events tell when a tool call is open. Without that, silence does not show that it is stalled. */
  readonly reportsTools: boolean;
  /** Our own agent: it gets the lean prompt, reads the rules file itself and declares its own result. */
  readonly builtIn?: boolean;
  /** It may wait, for a login that only one attempt can use at a time. */
  plan(request: RunnerRequest, signal: AbortSignal): Promise<RunnerPlan>;
}
