import { formatSeconds, now } from '@lemming/base/time.js';
import type { AttemptRecord, TranscriptEntry } from '@lemming/engine/state/attempt-record.js';
import truncate from 'cli-truncate';
import { createLogUpdate } from 'log-update';
import colors from 'picocolors';
import { harmless, oneLine } from '../output.js';
import { titleOf } from '../views/format.js';
import type { Display } from './display.js';
import { activityLine, endLine, startLine } from './lines.js';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 120;

interface Row {
  readonly title: string;
  /** The engine's own record. Its roadmap hooks run after it has ended, until its step turns to `done`. */
  readonly attempt: AttemptRecord;
  readonly since: number;
  step?: string;
  activity?: string;
  /** The end of a message that is still being written. */
  partial: string;
}

function noteActivity(row: Row, event: TranscriptEntry['event']): void {
  row.partial = event.type === 'text' && event.partial ? (row.partial + event.text).slice(-200) : '';
  if (event.type === 'step') Object.assign(row, { step: activityLine(event), activity: undefined });
  else row.activity = oneLine(row.partial) || (activityLine(event) ?? row.activity);
}

/** Finished lines scroll up, above a few that are redrawn: each running task, what it is doing, and for how long. */
export function liveDisplay(stream: NodeJS.WriteStream, verbose: boolean): Display {
  const { bold, cyan, dim, green, yellow } = colors.createColors(stream.hasColors());
  const screen = createLogUpdate(stream, { showCursor: true });
  const rows = new Map<string, Row>();
  const started = now();
  let done = 0;

  const draw = (): void => {
    const spinner = cyan(SPINNER.charAt(Math.floor(Date.now() / FRAME_MS) % SPINNER.length));
    for (const [id, { attempt }] of rows) if (attempt.step === 'done') rows.delete(id);
    const lines = [...rows.values()].flatMap(({ title, since, step, activity }) => [
      `${spinner} ${dim(formatSeconds(now() - since))} ${bold(title)}`,
      dim(`    ${[step, activity].filter(Boolean).join(' › ') || 'Starting'}`),
    ]);
    const footer = dim(`${done} completed · ${formatSeconds(now() - started)} elapsed · Ctrl-C to stop`);
    screen(
      [...lines, footer]
        .map((line) => truncate(line.replaceAll('\t', ' '), (stream.columns || 80) - 1))
        .join('\n'),
    );
  };
  const keep = (line: string, paint = (text: string) => text): void => {
    screen.persist(paint(harmless(line)));
    draw();
  };
  const timer = setInterval(draw, FRAME_MS).unref();

  return {
    observe(event) {
      if (event.type === 'notice') keep(event.text, dim);
      if (event.type === 'attempt-started') {
        const title = `[${oneLine(event.task.id)}] ${titleOf(event.task.description)}`;
        rows.set(event.task.id, { title, attempt: event.attempt, since: now(), partial: '' });
        keep(startLine(event));
      }
      if (event.type === 'attempt-ended') {
        const landed = event.attempt.outcome === 'landed';
        if (landed) done++;
        if (event.attempt.step === 'done') rows.delete(event.attempt.task);
        keep(endLine(event.attempt), landed ? green : yellow);
      }
      const row = event.type === 'activity' && rows.get(event.task);
      if (!row) return;
      const before = row.activity;
      noteActivity(row, event.event);
      if (verbose && !row.partial && row.activity && row.activity !== before)
        keep(`[${event.task}] ${row.activity}`, dim);
    },
    close() {
      clearInterval(timer);
      screen.clear();
    },
  };
}
