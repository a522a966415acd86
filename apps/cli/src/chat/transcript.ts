import * as z from 'zod';
import type { RunEvent } from '@lemming/engine/services.js';
import { parseJson } from '@lemming/runners/reading/json.js';
import { headline } from '../views/format.js';

const PREVIEW_LINES = 7;

export interface Entry {
  readonly kind: 'input' | 'answer' | 'tool' | 'result' | 'note' | 'problem';
  readonly text: string;
  /** For a tool: a few lines of what it did. */
  readonly preview?: readonly string[];
  readonly failed?: boolean;
}

const argumentsSchema = z
  .object({
    path: z.string(),
    pattern: z.string(),
    query: z.string(),
    url: z.string(),
    name: z.string(),
    content: z.string(),
    old: z.string(),
    new: z.string(),
  })
  .partial();

/** What the screen shows of a conversation: entries that are final, and what is still under way. */
export class Transcript {
  entries: Entry[] = [];
  /** The reply that is being written. */
  streaming = '';
  activity = '';
  private change?: string;

  add(entry: Entry): void {
    this.settle();
    const last = this.entries.findLast(({ kind }) => kind === 'answer' || kind === 'input');
    // The closing message has usually been streamed already.
    if (entry.kind === 'answer' && last?.kind === 'answer' && last.text.endsWith(entry.text.trim())) return;
    this.entries = [...this.entries, entry];
  }

  see(event: RunEvent): void {
    if (event.type === 'notice') this.activity = headline(event.text);
    if (event.type !== 'activity') return;
    const activity = event.event;
    if (activity.type === 'text') this.streaming += activity.partial ? activity.text : `${activity.text}\n`;
    else if (activity.type === 'step') this.activity = headline(activity.title);
    else if (activity.type === 'final') {
      this.streaming = '';
      if (activity.text) this.add({ kind: 'answer', text: activity.text });
    } else if (activity.type === 'tool-call') this.startTool(activity.name, activity.input);
    else if (activity.type === 'tool-result') {
      const { output, failed } = activity;
      this.add({
        kind: 'tool',
        text: this.activity,
        failed,
        preview: preview((!failed && this.change) || output, failed),
      });
      this.activity = 'Thinking';
    }
  }

  private startTool(name: string, input: string): void {
    this.settle();
    const args = parseJson(input, argumentsSchema);
    const subject = args
      ? [args.pattern, args.path, args.query, args.url, args.name].filter(Boolean).join(' ')
      : input;
    const marked = (mark: string, text?: string): string[] =>
      text ? [text.trimEnd().replaceAll(/^/gm, mark)] : [];
    this.activity = headline(`${name} ${subject}`);
    this.change = [...marked('- ', args?.old), ...marked('+ ', args?.new ?? args?.content)].join('\n');
  }

  private settle(): void {
    const text = this.streaming.trim();
    this.streaming = '';
    if (text) this.entries = [...this.entries, { kind: 'answer', text }];
  }
}

/** A failure is at the end of its output. */
function preview(text: string, failed: boolean): string[] {
  const lines = text.trimEnd().split('\n');
  if (lines.length <= PREVIEW_LINES) return lines;
  const more = `… ${lines.length - PREVIEW_LINES + 1} more lines`;
  return failed ? [more, ...lines.slice(1 - PREVIEW_LINES)] : [...lines.slice(0, PREVIEW_LINES - 1), more];
}
