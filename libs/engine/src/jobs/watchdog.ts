import { formatSeconds } from '@lemming/base/time.js';
import type { Config } from '@lemming/roadmap/schema.js';
import type { AgentEvent } from '@lemming/runners/events.js';

/** A tool call may be quiet for this many idle limits. So may a runner that does not tell of its tool calls. */
const OPEN_TOOL_FACTOR = 6;
/** Seconds of silence after which an agent that has reported is taken to be done. */
const GRACE = { closed: 5, silentRunner: 15, writingItsSummary: 60 };
/** However much it prints. */
const LONGEST_GRACE = 300;

export type Overdue =
  | { readonly kind: 'timed-out' | 'stalled'; readonly reason: string }
  /** It reported and then never exited. That is no failure. */
  | { readonly kind: 'lingered' };

/** Decides when a job has gone on for too long. It has no timer: its caller gives it the time, in seconds. */
export class Watchdog {
  private startedAt: number | undefined;
  private heardAt = 0;
  private reportedAt: number | undefined;
  private closed = false;
  private readonly openTools = new Set<string>();

  constructor(
    private readonly limits: Pick<Config, 'time_limit' | 'idle_limit'>,
    private readonly reportsTools: boolean,
  ) {}

  /** Set-up and the program itself each get the whole time limit. Waiting for a worker counts for neither. */
  start(at: number): void {
    this.startedAt = this.heardAt = at;
  }

  heard(at: number): void {
    this.startedAt ??= at;
    this.heardAt = at;
  }

  reported(at: number): void {
    this.reportedAt ??= at;
  }

  event(event: AgentEvent, at: number): void {
    if (event.type === 'tool-call') {
      this.openTools.add(event.id);
      if (this.closed) this.reportedAt = undefined;
      this.closed = false;
    } else if (event.type === 'tool-result') {
      this.openTools.delete(event.id);
    } else if (event.type === 'final') {
      this.openTools.clear();
      this.closed = true;
      this.reported(at);
    }
  }

  overdue(at: number): Overdue | undefined {
    if (this.startedAt === undefined) return undefined;
    const quiet = at - this.heardAt;
    const inTool = this.openTools.size > 0;
    if (this.reportedAt !== undefined && !inTool) {
      const grace = this.closed
        ? GRACE.closed
        : this.reportsTools
          ? GRACE.writingItsSummary
          : GRACE.silentRunner;
      if (Math.min(quiet, at - this.reportedAt) > grace || at - this.reportedAt > LONGEST_GRACE) {
        return { kind: 'lingered' };
      }
    }
    const timeLimit = this.limits.time_limit * 60;
    if (timeLimit > 0 && at - this.startedAt > timeLimit) {
      return { kind: 'timed-out', reason: `Stopped at the time limit of ${formatSeconds(timeLimit)}.` };
    }
    const idleLimit = this.limits.idle_limit * 60 * (inTool || !this.reportsTools ? OPEN_TOOL_FACTOR : 1);
    if (idleLimit > 0 && quiet > idleLimit) {
      return { kind: 'stalled', reason: `Stalled: no sign of work for ${formatSeconds(idleLimit)}.` };
    }
    return undefined;
  }
}
