import type { TranscriptEntry } from '@lemming/engine/state/attempt-record.js';

/** A browser lays a line out whole, so a longer one is shown as several rows. */
const ROW = /([^\n]{1,2000})\n?|\n/gu;

/** As a terminal would show them: a carriage return starts its line again. */
export function logRows(texts: string[]): string[] {
  return Array.from(texts.join('').matchAll(ROW), ([, line = '']) =>
    line.includes('\r') ? (line.split('\r').findLast(Boolean) ?? '') : line,
  );
}

type Event = TranscriptEntry['event'];
type Result = Extract<Event, { type: 'tool-result' }>;

export interface TranscriptRow {
  at: number;
  event: Exclude<Event, { type: 'usage' | 'tool-result' }>;
  /** For a tool call that has come back. */
  result?: Result;
  seconds?: number;
}

/** Joins the pieces of a message, and puts each tool's result with its call. */
export function transcriptRows(entries: TranscriptEntry[]): TranscriptRow[] {
  const rows: TranscriptRow[] = [];
  const calls = new Map<string, TranscriptRow>();
  for (const { at, event } of entries) {
    const last = rows.at(-1);
    const said = last?.event.type === 'text' ? last.event : undefined;
    if (event.type === 'usage') continue;
    if (event.type === 'tool-result') {
      const call = calls.get(event.id);
      calls.delete(event.id);
      if (call) Object.assign(call, { result: event, seconds: at - call.at });
      // Its call is before the window.
      else
        rows.push({
          at,
          event: { type: 'tool-call', id: event.id, name: 'Result', input: '' },
          result: event,
        });
    } else if (last && said?.partial && event.type === 'text' && event.partial) {
      last.event = { ...said, text: said.text + event.text };
    } else if (last && event.type === 'final' && said?.text.trim() === event.text.trim()) {
      last.event = event;
    } else if (event.type !== 'final' || event.text.trim()) {
      const row = { at, event };
      rows.push(row);
      if (event.type === 'tool-call') calls.set(event.id, row);
    }
  }
  return rows;
}
