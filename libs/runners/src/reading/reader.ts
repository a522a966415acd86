import { now } from '@lemming/base/time.js';
import type { OutputStream } from '@lemming/queue/job.js';
import type { AgentEvent, Trouble, Usage } from '../events.js';
import type { EventReader } from '../runner.js';
import { troubleOfResponse } from './failure.js';
import { addUsage, NO_USAGE } from './usage.js';

/** How long an agent may wait on its provider. Beyond that its slot is better spent, and the loop does the waiting. */
const PATIENCE_SECONDS = 15;

export type Reading =
  | AgentEvent
  /** A request failed, and the CLI will try it again, after `delay` seconds if it said. */
  | { readonly type: 'retry'; readonly trouble: Trouble; readonly delay?: number }
  /** The CLI will not work as it is set up. The message has the remedy. */
  | { readonly type: 'unusable'; readonly message: string };

/** Knows one CLI's output. It may keep state: each run has its own. */
export interface Parser {
  line(stream: Exclude<OutputStream, 'setup'>, text: string): Reading[];
  exit?(code: number): Reading[];
}

/** Joins a CLI's account of its run with the gateway's. `remedy` follows the message of a refused credential. */
export function createReader(parser: Parser, remedy = ''): EventReader {
  let counted = NO_USAGE;
  let stated = NO_USAGE;
  let failing: { readonly since: number; readonly trouble: Trouble; readonly exact: boolean } | undefined;
  let reported = false;
  let finished = false;

  /** Each side can miss requests, and neither invents any, so the higher count is the truer one. */
  const usage = (): Usage => ({
    ...stated,
    input: Math.max(counted.input, stated.input),
    output: Math.max(counted.output, stated.output),
    cached: Math.max(counted.cached, stated.cached),
  });

  function giveUp(trouble: Trouble): AgentEvent[] {
    if (reported) return [];
    reported = true;
    const { resets_at, ...rest } = trouble;
    const message =
      trouble.kind === 'auth' ? `${trouble.message.replace(/\.?$/, '.')} ${remedy}`.trim() : trouble.message;
    return [{ ...rest, message, ...(trouble.kind === 'limit' && resets_at && { resets_at }) }];
  }

  /** `exact` marks the gateway's view, which has the headers and the body that a CLI leaves out. */
  function failed(trouble: Trouble, exact: boolean, delay = 0): AgentEvent[] {
    const since = failing?.since ?? now();
    if (exact || !failing?.exact) failing = { since, trouble, exact };
    const nextTry = Math.max(failing.trouble.resets_at ?? 0, now() + delay);
    const { kind } = failing.trouble;
    // An overflow is for the CLI to mend, by compacting.
    const hopeless =
      kind === 'auth' || kind === 'credit' || (kind !== 'overflow' && nextTry - since > PATIENCE_SECONDS);
    return hopeless ? giveUp(failing.trouble) : [];
  }

  function take(reading: Reading): AgentEvent[] {
    switch (reading.type) {
      case 'retry':
        return failed(reading.trouble, false, reading.delay);
      case 'trouble': {
        const seen = failing?.exact ? failing.trouble : undefined;
        return giveUp(seen && (reading.kind === 'provider' || reading.kind === seen.kind) ? seen : reading);
      }
      case 'unusable':
        reported = true;
        return [{ type: 'trouble', kind: 'auth', message: reading.message }];
      case 'usage':
        stated = reading.usage;
        return [{ ...reading, usage: usage() }];
      case 'tool-call':
      case 'final':
      case 'declared':
        failing = undefined;
        finished = reading.type !== 'tool-call';
        return [reading];
      default:
        return [reading];
    }
  }

  return {
    line: (stream, text) => parser.line(stream, text).flatMap(take),
    modelResponse(notice) {
      if (notice.status === 0 || notice.status >= 400) {
        // A 403 may be about one model or one path that the CLI can do without, so the CLI decides.
        return finished || notice.status === 403 ? [] : failed(troubleOfResponse(notice), true);
      }
      failing = undefined;
      if (!notice.tokens) return [];
      counted = addUsage(counted, notice.tokens);
      return [{ type: 'usage', usage: usage() }];
    },
    exit(code) {
      const events = (parser.exit?.(code) ?? []).flatMap(take);
      return failing ? [...events, ...giveUp(failing.trouble)] : events;
    },
  };
}
