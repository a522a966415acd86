import { now } from '@lemming/base/time.js';
import type { RunEvent } from '@lemming/engine/services.js';

export interface Stats {
  readonly turns: number;
  readonly tool_calls: number;
  readonly tokens_in: number;
  readonly tokens_out: number;
  /** Of the newest turn, over the time spent waiting for the model. */
  readonly tokens_per_second: number;
  readonly context?: { readonly used: number; readonly window: number };
}

/** A conversation's figures, from its events. */
export class Meter {
  stats: Stats = { turns: 0, tool_calls: 0, tokens_in: 0, tokens_out: 0, tokens_per_second: 0 };
  private turn = { input: 0, output: 0, seconds: 0 };
  private waitingSince = now();

  see(event: RunEvent): void {
    const { stats, turn } = this;
    if (event.type === 'attempt-started') {
      this.stats = { ...stats, turns: stats.turns + 1 };
      this.turn = { input: 0, output: 0, seconds: 0 };
    }
    if (event.type !== 'activity') return;
    const activity = event.event;
    if (activity.type === 'tool-call') this.stats = { ...stats, tool_calls: stats.tool_calls + 1 };
    if (activity.type === 'usage') {
      const { input, output } = activity.usage;
      this.turn = { input, output, seconds: turn.seconds + now() - this.waitingSince };
      this.stats = {
        ...stats,
        tokens_in: stats.tokens_in + input - turn.input,
        tokens_out: stats.tokens_out + output - turn.output,
        tokens_per_second: Math.round((output / Math.max(this.turn.seconds, 0.01)) * 10) / 10,
        context: activity.context ?? stats.context,
      };
    }
    if (activity.type !== 'text') this.waitingSince = now();
  }

  /** An estimate after a compaction, until the server counts again. */
  shrink(share: number): void {
    const { context } = this.stats;
    if (context)
      this.stats = { ...this.stats, context: { ...context, used: Math.round(context.used * share) } };
  }
}
