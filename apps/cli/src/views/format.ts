import type { Status } from '@lemming/roadmap/schema.js';
import { oneLine } from '../output.js';

export const MARKS: Readonly<Record<Status, string>> = {
  pending: '[ ]',
  in_progress: '[*]',
  completed: '[x]',
  failed: '[!]',
  cancelled: '[-]',
  superseded: '[~]',
  blocked: '[?]',
};

export const NO_TASKS = 'No tasks yet. Add one with `lemming add "what to do"`.';

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** The start of some text, on one line. */
export function headline(text: string, length = 200): string {
  const line = oneLine(text.slice(0, length * 4));
  return line.length > length ? `${line.slice(0, length - 1).replace(/[\ud800-\udbff]$/, '')}…` : line;
}

/** What a description or the context is known by: its first line, which may be a Markdown heading. */
export function titleOf(text: string, length = 200): string {
  const whole = text.trim();
  const end = whole.indexOf('\n');
  return headline(end < 0 ? whole : `${whole.slice(0, end).replace(/^#+ /, '').trimEnd()} …`, length);
}

/** Local time, by hand: loading `Intl` would cost a short command a fifth of its time. */
export function formatTime(seconds: number): string {
  const offset = new Date(seconds * 1000).getTimezoneOffset() * 60;
  return new Date((seconds - offset) * 1000).toISOString().slice(0, 19).replace('T', ' ');
}

export function formatSpend({ tokens, cost }: { tokens?: number; cost?: number }): string {
  const money = cost === undefined ? 'cost unknown' : `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`;
  return tokens ? `${String(tokens).replace(/\B(?=(\d{3})+$)/g, ',')} tokens, ${money}` : money;
}

/** "2 completed, 1 failed": those that are not 0. */
export function formatCounts(counts: Readonly<Record<string, number>>): string {
  return Object.entries(counts)
    .flatMap(([name, count]) => (count > 0 ? `${count} ${name.replace('_', ' ')}` : []))
    .join(', ');
}
