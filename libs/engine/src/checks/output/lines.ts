import { stripVTControlCharacters } from 'node:util';

/** Every pattern is matched line by line, so this also bounds the time that one can take. */
const MAX_LINE = 400;

/** Output as a terminal would leave it: no colours, and of a line that was redrawn only its last state. */
export function linesOf(output: string): string[] {
  return output.split('\n').map((raw) => {
    const drawn = raw.trimEnd();
    const start = drawn.lastIndexOf('\r') + 1;
    const line = stripVTControlCharacters(drawn.slice(start, start + 4 * MAX_LINE))
      .replaceAll(/[^\P{Cc}\t]/gu, '')
      .trimEnd();
    return line.length > MAX_LINE ? `${line.slice(0, MAX_LINE).replace(/[\ud800-\udbff]$/, '')}…` : line;
  });
}
