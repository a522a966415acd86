import { distance } from 'fastest-levenshtein';

interface Edit {
  readonly old: string;
  readonly new: string;
}

/** What a model may have done to text that it copied: nothing, kept the line numbers, or escaped it twice. */
const READINGS: ((text: string) => string)[] = [
  (text) => text,
  (text) => text.replaceAll(/^ *\d+(?:: ?|\t| ?\| ?)/gm, ''),
  (text) => text.replaceAll(/\\(["'nt\\])/g, (_, mark: string) => ({ n: '\n', t: '\t' })[mark] ?? mark),
];

/** Replaces the one place that `old` names, and nothing else. Throws, with what to do, if there is not exactly one. */
export function replaceOnce(text: string, edit: Edit): { text: string; start: number; end: number } {
  const lineBreak = text.includes('\r\n') ? '\r\n' : '\n';
  for (const reading of READINGS) {
    const [old, replacement] = [reading(edit.old), reading(edit.new)];
    const exact = positions(text, old.replaceAll(/\r?\n/g, lineBreak));
    const places =
      exact.length > 0
        ? exact.map(([start, end]) => ({ start, end, content: replacement }))
        : looseMatches(text, old).map((range) => fitIndentation(text, range, { old, new: replacement }));
    const [place] = places;
    if (!place) continue;
    if (places.length > 1) {
      const lines = places.map(({ start }) => lineAt(text, start)).join(', ');
      throw new Error(
        `"old" matches more than one place (lines ${lines}). Add the lines around it, so that it matches one.`,
      );
    }
    const content = place.content.replaceAll(/\r?\n/g, lineBreak);
    const changed = text.slice(0, place.start) + content + text.slice(place.end);
    return { text: changed, start: place.start, end: place.start + content.length };
  }
  const done = edit.new.trim() !== '' && text.includes(edit.new) ? ' "new" is there already.' : '';
  throw new Error(`"old" is not in the file.${done}${nearestLines(text, edit.old)}`);
}

export const lineAt = (text: string, index: number): number => text.slice(0, index).split('\n').length;

type Range = readonly [start: number, end: number];

function positions(text: string, part: string, accept: (range: Range) => boolean = () => true): Range[] {
  const found: Range[] = [];
  for (
    let at = text.indexOf(part);
    part !== '' && at >= 0 && found.length < 8;
    at = text.indexOf(part, at + 1)
  ) {
    if (accept([at, at + part.length])) found.push([at, at + part.length]);
  }
  return found;
}

/** The text with its spacing, quotes and dashes evened out, and where each character came from. */
function fold(text: string): { folded: string; origin: number[] } {
  const origin: number[] = [];
  let folded = '';
  for (const { 0: piece, index } of text.matchAll(/\s+|\S/g)) {
    origin.push(index);
    if (piece.trim() === '') folded += piece.includes('\n') ? '\n' : ' ';
    else folded += piece.replace(/["‘’“”]/, "'").replace(/[‐-―−]/, '-');
  }
  return { folded, origin };
}

function looseMatches(text: string, old: string): Range[] {
  const { folded, origin } = fold(text);
  const splitsWord = (at: number): boolean => /^\w\w$/.test(folded.slice(Math.max(at - 1, 0), at + 1));
  return positions(folded, fold(old.trim()).folded, (range) => !range.some(splitsWord)).map(
    ([start, end]) => [origin[start] ?? 0, (origin[end - 1] ?? 0) + 1],
  );
}

const indentOf = (line: string): string => /^[ \t]*/.exec(line)?.[0] ?? '';
const filledLines = (text: string): string[] => text.split('\n').filter((line) => line.trim() !== '');

/** Shifts the new text by as much as the old text was off. */
function fitIndentation(text: string, [from, end]: Range, edit: Edit) {
  const lineStart = text.lastIndexOf('\n', from) + 1;
  const start = /^[ \t]*$/.test(text.slice(lineStart, from)) ? lineStart : from;
  const actual = filledLines(text.slice(start, end)).map(indentOf);
  const pairs = filledLines(edit.old).map((line, index) => ({
    said: indentOf(line),
    real: actual[index] ?? '',
  }));
  // Models often trim the first line alone.
  const restIsRight = pairs.length > 1 && pairs.slice(1).every(({ said, real }) => said === real);
  const lines = edit.new
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split(/\r?\n/);
  const shifted = lines.map((line, index) => {
    if (line.trim() === '' || (index > 0 && restIsRight)) return line;
    const known = (index === 0 ? pairs.slice(0, 1) : pairs).toSorted((a, b) => b.said.length - a.said.length);
    const pair = known.find(({ said }) => line.startsWith(said));
    if (pair) return pair.real + line.slice(pair.said.length);
    const { said = '', real = '' } = known.at(-1) ?? {};
    return real.slice(0, Math.max(0, real.length - said.length + indentOf(line).length)) + line.trimStart();
  });
  return { start, end, content: shifted.join('\n') };
}

/** Likeness only points the way. It never decides where an edit goes. */
function nearestLines(text: string, old: string): string {
  const lines = text.split(/\r?\n/);
  const wanted = old.trim().split(/\r?\n/);
  const sample = wanted.slice(0, 6).map((line) => line.trim().slice(0, 200));
  const likeness = (a: string, b: string): number => 1 - distance(a, b) / Math.max(a.length, b.length, 1);
  let best = { at: -1, score: 0.3 * sample.length };
  for (let at = 0; at < lines.length; at++) {
    const score = sample.reduce(
      (sum, line, index) => sum + likeness(line, lines[at + index]?.trim().slice(0, 200) ?? ''),
      0,
    );
    if (score > best.score) best = { at, score };
  }
  if (best.at < 0) return ' Read the file, and copy the text exactly.';
  const near = lines.slice(best.at, best.at + Math.min(wanted.length + 1, 20));
  return ` The nearest text, from line ${best.at + 1}:\n${near.join('\n')}`;
}
