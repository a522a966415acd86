import type { Operator } from '@lemming/base/operator.js';
import type { Runner } from './runner.js';

/** What is known of a runner's work before an attempt is planned. */
export interface RunnerContext {
  /** The project's folder, so that a script inside it is told from one that only the host has. */
  readonly folder?: string;
  /** For runners that serve several providers, the model decides which key is used. */
  readonly model?: string;
}

/** A runner command, split as a shell would split it. */
export type Words = readonly [program: string, ...args: string[]];

export interface Adapter {
  readonly name: string;
  /** Throws an `unavailable` refusal, with the remedy, if no attempt could work. */
  resolve(words: Words, operator: Operator, context: RunnerContext): Promise<Runner>;
}
