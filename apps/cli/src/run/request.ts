import type { RunEvent, RunSummary } from '@lemming/engine/services.js';
import type { RunOptions, SideRun } from '@lemming/engine/state/run-record.js';
import type { OperatorFlags } from '../services.js';

export type Work =
  | { readonly kind: 'loop'; readonly options: RunOptions }
  | { readonly kind: 'exec' | 'auto'; readonly prompt: string; readonly options: SideRun['options'] }
  | { readonly kind: 'resume'; readonly id: string };

export interface Watching {
  readonly flags: OperatorFlags;
  readonly observe: (event: RunEvent) => void;
  readonly signal: AbortSignal;
}

export interface Result {
  readonly ok: boolean;
  readonly summary?: RunSummary;
  readonly run?: SideRun;
  /** The closing message of an `exec` run's agent. */
  readonly message?: string;
}
