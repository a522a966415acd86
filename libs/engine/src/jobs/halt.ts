import type { Outcome } from '../state/attempt-record.js';

export interface Ending {
  readonly outcome: Outcome;
  readonly reason?: string;
}

/** What cuts an attempt short at whatever step it is in: a stop, a cap, a limit, a crash. Also an abort's reason. */
export class Halt extends Error implements Ending {
  constructor(
    readonly outcome: Outcome,
    readonly reason: string,
  ) {
    super(reason);
  }
}

const MOST_CRASHES = 5;

/** Repeats a call that no attempt stands behind, after a usage limit or a crash. It must wait for its runner itself. */
export async function despiteHalts<T>(call: () => Promise<T>): Promise<T> {
  for (let crashes = 0; ;) {
    try {
      return await call();
    } catch (error) {
      const outcome = error instanceof Halt ? error.outcome : undefined;
      if (outcome !== 'limited' && !(outcome === 'crashed' && ++crashes < MOST_CRASHES)) throw error;
    }
  }
}
