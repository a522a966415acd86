import type { RunEvent } from '@lemming/engine/services.js';
import { harmless, remark } from '../output.js';
import { activityLine, endLine, startLine } from './lines.js';

export interface Display {
  readonly observe: (event: RunEvent) => void;
  close(): void;
}

/** A terminal gets a live view. A pipe gets one plain line an event, and the agents' activity only if `verbose`. */
export async function openDisplay(stream: NodeJS.WriteStream, verbose = false): Promise<Display> {
  if (stream.isTTY && process.env.TERM !== 'dumb') {
    return (await import('./live-display.part.js')).liveDisplay(stream, verbose);
  }
  const write = (line: string): void => void stream.write(`${harmless(line)}\n`);
  return {
    observe(event) {
      if (event.type === 'notice') remark(event.text);
      if (event.type === 'attempt-started') write(startLine(event));
      if (event.type === 'attempt-ended') write(endLine(event.attempt));
      if (event.type !== 'activity' || !verbose || process.stderr.writableNeedDrain) return;
      const activity = activityLine(event.event);
      if (activity) remark(`[${event.task}] ${activity}`);
    },
    close: () => undefined,
  };
}
