import { writeSync } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { hasCode } from '@lemming/base/refusal.js';

/** The reader has left, as `head` does, or the terminal is gone. Neither is a fault, and a run goes on. */
const GONE = ['EPIPE', 'EIO'];

let streaming = false;

/** Sends all further output through Node's streams, which a long command needs so that a slow reader cannot block it. */
export function useStreams(): void {
  for (const stream of streaming ? [] : [process.stdout, process.stderr]) {
    stream.on('error', (error) => {
      if (!hasCode(error, ...GONE)) throw error;
    });
  }
  streaming = true;
}

/** Setting up `process.stdout` takes a tenth of a short command's time, so that is put off until a pipe is full. */
function write(to: 'stdout' | 'stderr', text: string): void {
  let rest = Buffer.from(text);
  try {
    while (!streaming && rest.length > 0) rest = rest.subarray(writeSync(to === 'stdout' ? 1 : 2, rest));
  } catch (error) {
    if (hasCode(error, ...GONE)) return;
    if (!hasCode(error, 'EAGAIN')) throw error;
    useStreams();
  }
  if (rest.length > 0) process[to].write(rest);
}

/** Control characters but newline and tab, and the marks that reorder text. */
const CONTROLS = /[^\t\n -~\xa0-\u2029\u202f-\u2065\u206a-\uffff]/g;

/** Text that cannot move the cursor, recolour or retitle a terminal, whoever wrote it. */
export function harmless(text: string): string {
  return text.search(CONTROLS) < 0 ? text : stripVTControlCharacters(text).replace(CONTROLS, '');
}

export function oneLine(text: string): string {
  return harmless(text)
    .trim()
    .replace(/\s*\n\s*/g, ' ');
}

/** A result, on stdout. */
export function print(...lines: string[]): void {
  if (lines.length > 0) write('stdout', `${harmless(lines.join('\n'))}\n`);
}

/** A diff or a prompt: a pipe gets it byte for byte. */
export function printExact(text: string): void {
  if (!process.stdout.isTTY) write('stdout', text);
  else if (text) print(text.trimEnd());
}

/** Anything that is not a result, on stderr. */
export function remark(text: string): void {
  write('stderr', `${harmless(text)}\n`);
}

export function printJson(value: unknown): void {
  const json = JSON.stringify(value, undefined, 2);
  // JSON leaves these as they are, and a terminal obeys them.
  const escaped = json.replace(/[\u007f-\u009f]/g, (control) => `\\u00${control.charCodeAt(0).toString(16)}`);
  write('stdout', `${escaped}\n`);
}

export function show<T>(value: T, { json }: { json?: boolean }, lines: (value: T) => string[]): void {
  if (json) printJson(value);
  else print(...lines(value));
}

/** Pads every column but the last. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, at) => (widths[at] = Math.max(widths[at] ?? 0, cell.length)));
  return rows.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join('  ')
      .trimEnd(),
  );
}
