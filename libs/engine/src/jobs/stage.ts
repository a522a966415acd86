import type { Run } from '../loop/run.js';
import type { AttemptAccess } from '../services.js';
import type { Account } from '../state/account.js';
import type { Journal } from './journal.js';

/** On whose behalf a job runs: an attempt, or a run's planner or reviewer. */
export interface Stage extends Pick<AttemptAccess, 'taskId' | 'update' | 'note'> {
  readonly run: Run;
  readonly journal: Journal;
  /** Its reason is a `Halt`. */
  readonly signal: AbortSignal;
  /** An agent run's newer totals replace its older ones. */
  spend(more: Account, less: Account): void;
  /** Dollars left under the caps, if there is one. */
  costLeft(): number | undefined;
}
