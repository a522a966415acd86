import type { Operator } from '@lemming/base/operator.js';

export interface Trial {
  readonly prompt: string;
  /** It holds the task's files, and afterwards what the agent left of them. */
  readonly folder: string;
  readonly operator: Operator;
  readonly model?: string;
  /** The most steps, and the tokens that a reply starts with. */
  readonly steps: number;
  readonly tokens: number;
}

/** One way of putting a model to work. */
export type Arm = (trial: Trial) => Promise<{ saidDone: boolean; tokens: number }>;
