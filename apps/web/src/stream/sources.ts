import type { Scope } from '@lemming/commands/routes.js';
import type { TranscriptEntry } from '@lemming/engine/state/attempt-record.js';
import { call } from '../data/client.js';
import { watch } from '../data/live.js';
import { logRows, type TranscriptRow, transcriptRows } from './rows.js';
import type { Source } from './stream-window.js';

export function logSource(scope: Scope, task: string): Source<string, string> {
  return {
    follow: (cursor, receive, refuse) =>
      watch(
        () => ({ topic: 'log', ...scope, task, cursor: cursor() }),
        ({ event, data }) => {
          if (event === 'log')
            receive({ start: data.from, end: data.cursor, size: data.size, items: [data.text] });
          if (event === 'refused') refuse(data.message);
        },
      ),
    async read(from) {
      const { text, start, end, size } = await call('getLog', { ...scope, id: task, ...from });
      return { start, end, size, items: [text] };
    },
    rowsOf: logRows,
  };
}

export function transcriptSource(
  scope: Scope,
  task: string,
  attempt: string,
): Source<TranscriptEntry, TranscriptRow> {
  return {
    follow: (cursor, receive, refuse) =>
      watch(
        () => ({ topic: 'transcript', ...scope, task, attempt, cursor: cursor() }),
        ({ event, data }) => {
          if (event === 'transcript')
            receive({ start: data.from, end: data.cursor, size: data.size, items: data.entries });
          if (event === 'refused') refuse(data.message);
        },
      ),
    async read(from) {
      const { entries, ...span } = await call('getTranscript', { ...scope, id: task, attempt, ...from });
      return { ...span, items: entries };
    },
    rowsOf: transcriptRows,
  };
}
