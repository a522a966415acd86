import split from 'split2';
import type { Notice, OutputStream } from '@lemming/queue/job.js';
import type { AgentEvent } from '@lemming/runners/events.js';
import type { EventReader } from '@lemming/runners/runner.js';

/** A longer line is left to the raw log. */
const LINE_LIMIT = { maxLength: 2 * 2 ** 20, skipOverflow: true };

/** Turns a job's raw output and notices into its runner's events. */
export function agentFeed(reader: EventReader, onEvent: (event: AgentEvent) => void) {
  const lines = (stream: 'stdout' | 'stderr') =>
    split(
      /\r?\n/,
      (line: string) => reader.line(stream, line).forEach((event) => onEvent(event)),
      LINE_LIMIT,
    );
  const streams = { stdout: lines('stdout'), stderr: lines('stderr') };
  const openLine = { stdout: 0, stderr: 0 };
  return {
    output: (stream: OutputStream, chunk: Buffer): void => {
      if (stream === 'setup') return;
      streams[stream].write(chunk);
      const [before, end] = [openLine[stream], chunk.lastIndexOf('\n')];
      openLine[stream] = end < 0 ? before + chunk.length : chunk.length - end - 1;
      if (before <= LINE_LIMIT.maxLength && openLine[stream] > LINE_LIMIT.maxLength)
        onEvent({ type: 'text', text: '[lemming: a line of over 2 MB is cut here. See the raw log.]' });
    },
    notice: (notice: Notice): void => {
      if (notice.kind === 'model') reader.modelResponse(notice).forEach((event) => onEvent(event));
    },
    /** `code` is absent where we stopped the program, since its exit then tells nothing. */
    end: async (code: number | undefined): Promise<void> => {
      await Promise.all(Object.values(streams).map((stream) => stream.end().toArray()));
      if (code !== undefined) reader.exit(code).forEach((event) => onEvent(event));
    },
  };
}
