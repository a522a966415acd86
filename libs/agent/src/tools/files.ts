import { isUtf8 } from 'node:buffer';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import * as z from 'zod';
import { clip } from '../clip.js';
import { lineMatcher } from './matching.js';
import { fitting, inside, LARGEST_FILE, listing, readLines, readTextBytes } from './project.js';
import { lineAt, replaceOnce } from './replace.js';
import { defineTool, optionalCount } from './tool.js';

const path = z.string().trim().min(1);
const LONGEST_LINE = 2000;

export const readFile = defineTool(
  'read_file',
  'Read a file. offset is the first line. With pattern, show only the matching lines.',
  {
    path,
    offset: optionalCount,
    limit: optionalCount,
    pattern: z.string().optional(),
    context: optionalCount,
  },
  (args, { folder, limit }) => {
    const lines = readLines(folder, args.path);
    const show = (line = ''): string => clip(line, Math.min(LONGEST_LINE, limit - 200));
    if (args.pattern) {
      const around = Math.min(args.context ?? 3, 50);
      const hits = lineMatcher(args.pattern)(lines);
      const near = hits
        .slice(0, 20)
        .flatMap((hit) => Array.from({ length: around * 2 + 1 }, (_, n) => hit - around + n));
      const shown = [...new Set(near)]
        .filter((index) => index in lines)
        .map((index) => `${index + 1}: ${show(lines[index])}`);
      const more = hits.length > 20 ? `\n[${hits.length - 20} more matches. Narrow the pattern.]` : '';
      return listing(shown, Infinity, limit - 60, 'Narrow the pattern.') + more || 'No line matches.';
    }
    if (lines.length === 0) return '(empty file)';
    const first = args.offset || 1;
    if (first > lines.length) throw new Error(`${args.path} has only ${lines.length} lines.`);
    const wanted = lines.slice(first - 1, first - 1 + (args.limit || 200));
    const shown = fitting(wanted.map(show), Infinity, limit - 100);
    const last = first + shown.length - 1;
    const next =
      last < lines.length
        ? `\n[Lines ${first}-${last} of ${lines.length}. Go on with offset ${last + 1}.]`
        : '';
    return shown.join('\n') + next;
  },
);

export const writeFile = defineTool(
  'write_file',
  'Create a file, or replace all of it.',
  { path, content: z.string() },
  ({ path, content }, { folder }) => {
    const file = inside(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, inStyleOf(file, content));
    return `Wrote ${path} (${lineAt(content, content.trimEnd().length)} lines).`;
  },
);

/** read_file shows neither a byte order mark nor carriage returns, so a model cannot keep them itself. */
function inStyleOf(file: string, content: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  const old = stats?.isFile() && stats.size <= LARGEST_FILE ? readFileSync(file, 'utf8') : '';
  const lines = /^[^\n]*\r\n/.test(old) ? content.replaceAll(/\r?\n/g, '\r\n') : content;
  return old.startsWith('\uFEFF') ? lines.replace(/^\uFEFF?/, '\uFEFF') : lines;
}

export const editFile = defineTool(
  'edit_file',
  'Replace the text old, which must occur once in the file, with new.',
  { path, old: z.string(), new: z.string() },
  ({ path, ...edit }, { folder }) => {
    const bytes = readTextBytes(folder, path);
    if (!isUtf8(bytes))
      throw new Error(`${path} is not UTF-8, so this edit would damage it. Use sed through bash.`);
    if (edit.old.trim() === '')
      throw new Error('"old" is empty. Give the text to replace, or use write_file.');
    if (edit.old === edit.new) throw new Error('"old" and "new" are the same, so nothing would change.');
    const [, mark = '', before = ''] = /^(\uFEFF?)(.*)/s.exec(bytes.toString()) ?? [];
    const { text, start, end } = replaceOnce(before, edit);
    writeFileSync(inside(folder, path), mark + text);
    const first = Math.max(lineAt(text, start) - 1, 1);
    const changed = text.split(/\r?\n/).slice(first - 1, lineAt(text, end) + 1);
    return `Edited ${path}. From line ${first} it now reads:\n${clip(changed.join('\n'), 600)}`;
  },
);

export const listDir = defineTool(
  'list_dir',
  'List a folder.',
  { path: z.string().default('.') },
  ({ path }, { folder, limit }) => {
    const place = inside(folder, path);
    if (!existsSync(place)) throw new Error(`${path} does not exist. List "." to see what does.`);
    const names = readdirSync(place, { withFileTypes: true })
      .filter(({ name }) => name !== '.git')
      .map((entry) => entry.name + (entry.isDirectory() ? '/' : ''));
    return listing(names.sort(), 200, limit, 'Use glob.') || '(empty folder)';
  },
);
