import type { RequestHandlerExtra } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { CallToolResult, ServerNotification, ServerRequest } from '@modelcontextprotocol/sdk/types.js';
import { Refusal } from '@lemming/base/refusal.js';
import type { RunEvent } from '@lemming/engine/services.js';
import { activityLine, endLine, startLine } from '../run/lines.js';

export type Request = RequestHandlerExtra<ServerRequest, ServerNotification>;

const LOG_LINES = 60;
/** Clients time a call out unless they hear of it, and a model can think for minutes. */
const HEARTBEAT_MS = 10_000;

export function result(value: unknown, failed = false): CallToolResult {
  return { content: [{ type: 'text', text: JSON.stringify(value) }], isError: failed };
}

export interface Job {
  readonly signal: AbortSignal;
  readonly observe: (event: RunEvent) => void;
  /** The newest lines of what happened. */
  readonly log: readonly string[];
}

/** The one long call that a client may have open, with its progress and its cancellation. */
export class Work {
  private current?: { stop: AbortController; done: Promise<unknown> };

  get busy(): boolean {
    return this.current !== undefined;
  }

  async run<T>({ signal, _meta, sendNotification }: Request, job: (job: Job) => Promise<T>): Promise<T> {
    if (this.current) throw new Refusal('conflict', 'A task is running already. Wait for it, or call abort.');
    const log: string[] = [];
    let progress = 0;
    const notify = (message = 'Working'): void => {
      const progressToken = _meta?.progressToken;
      if (progressToken === undefined) return;
      const params = { progressToken, progress: ++progress, message };
      // The client may be gone, which ends the job by other means.
      sendNotification({ method: 'notifications/progress', params }).catch(() => undefined);
    };
    const observe = (event: RunEvent): void => {
      const line = lineOf(event);
      if (!line) return;
      if (log.push(line) > LOG_LINES) log.shift();
      notify(line);
    };
    const stop = new AbortController();
    const heartbeat = setInterval(() => notify(log.at(-1)), HEARTBEAT_MS);
    const done = job({ signal: AbortSignal.any([signal, stop.signal]), observe, log }).finally(() => {
      clearInterval(heartbeat);
      this.current = undefined;
    });
    this.current = { stop, done };
    return done;
  }

  /** Resolves once the job has stopped, with whether there was one. */
  async abort(): Promise<boolean> {
    const { current } = this;
    current?.stop.abort();
    await current?.done.catch(() => undefined);
    return current !== undefined;
  }
}

function lineOf(event: RunEvent): string | undefined {
  if (event.type === 'attempt-started') return startLine(event);
  if (event.type === 'attempt-ended') return endLine(event.attempt);
  if (event.type === 'notice') return event.text;
  return event.type === 'activity' && event.event.type !== 'text' ? activityLine(event.event) : undefined;
}
