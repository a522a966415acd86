import stripAnsi from 'strip-ansi';
import type * as z from 'zod';
import { oneLine } from './failure.js';
import { looksLikeObject, parseJson } from './json.js';
import type { Parser, Reading } from './reader.js';

const KEPT_COMPLAINTS = 20;
const SIGN_IN =
  /not logged in|please (log|sign) ?in|(visit|open|navigate to) .{0,60}to (log ?in|sign in|authori[sz]e|authenticate)|opening authentication page|set an auth method|https:\/\/\S{0,200}\/(oauth2?|device)\b/i;

/**
 * A parser for a CLI that prints one JSON event a line. Where the flags are ours, its other lines
 * are the CLI's own words, since the model's are inside events, and so they can show a sign-in prompt.
 */
export function jsonLines<T>(schema: z.ZodType<T>, read: (event: T) => Reading[], ourFlags: boolean): Parser {
  let working = false;
  const complaints: string[] = [];
  return {
    line(stream, line) {
      if (stream === 'stdout' && looksLikeObject(line)) {
        const event = parseJson(line, schema);
        const readings = event === undefined ? [] : read(event);
        working ||= readings.length > 0;
        return readings;
      }
      const text = stripAnsi(line);
      if (ourFlags && !working && SIGN_IN.test(text.slice(0, 1000))) {
        return [{ type: 'trouble', kind: 'auth', message: `It asks to sign in: ${oneLine(text)}` }];
      }
      if (!text.trim()) return [];
      if (stream === 'stdout' || !ourFlags) return [{ type: 'text', text }];
      if (complaints.push(oneLine(text)) > KEPT_COMPLAINTS) complaints.shift();
      return [];
    },
    // These CLIs warn of much on stderr. It matters only if one fails before its first event, as on a bad flag.
    exit: (code) => (code === 0 || working ? [] : complaints.map((text) => ({ type: 'text', text }))),
  };
}

/** A tool's input for people: its command if it has one, else all of it. */
export function toolInput(input: Readonly<Record<string, unknown>> = {}): string {
  return typeof input.command === 'string' ? input.command : JSON.stringify(input);
}
