import { createContext, Script } from 'node:vm';
import { hasCode } from '@lemming/base/refusal.js';

const SCAN = new Script('lines.flatMap((line, index) => (pattern.test(line) ? index : []))');

/** Gives the indexes of the lines that match. A pattern that is not a regular expression is taken as plain text. */
export function lineMatcher(source: string): (lines: readonly string[]) => number[] {
  const context = createContext({ pattern: toPattern(source), lines: [] });
  return (lines) => {
    context.lines = lines;
    try {
      // Only a script can be interrupted, and a careless pattern can take years.
      return [...(SCAN.runInContext(context, { timeout: 3000 }) as number[])];
    } catch (error) {
      if (!hasCode(error, 'ERR_SCRIPT_EXECUTION_TIMEOUT')) throw error;
      throw new Error('That pattern takes too long. Use a simpler one.', { cause: error });
    }
  };
}

function toPattern(source: string): RegExp {
  const flags = source.startsWith('(?i)') ? 'i' : '';
  try {
    return new RegExp(flags ? source.slice(4) : source, flags);
  } catch {
    return new RegExp(source.replaceAll(/[^\w\s]/g, '\\$&'));
  }
}
