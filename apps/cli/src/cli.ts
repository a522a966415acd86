import { readFileSync } from 'node:fs';
import { type Command, InvalidArgumentError } from '@commander-js/extra-typings';
import { hasCode, Refusal } from '@lemming/base/refusal.js';
import type { Call, Globals, Session } from './session.js';

/** What each file of commands is given. */
export interface Cli {
  readonly program: Command;
  readonly globals: () => Globals & { readonly verbose?: boolean };
  readonly session: () => Promise<Session>;
  readonly call: Call;
  /** What followed `--`. */
  readonly afterDashes: readonly string[];
}

/** Wrong use that only a command's action can see. It ends with exit code 2. */
export class UsageError extends Error {}

export const JSON_FLAG = ['--json', 'print JSON'] as const;
export const FILE_FLAG = ['-f, --file <path>', 'read the text from a file, or from stdin with -'] as const;
export const ID = ['<id>', 'a task id, or a prefix that only one task has'] as const;

export function define(
  parent: Pick<Command, 'command'>,
  name: string,
  summary: string,
  ...examples: string[]
) {
  return parent.command(name).description(summary).addHelpText('after', examplesText(examples));
}

/** Examples are written without the leading `lemming`. */
export function examplesText(examples: readonly string[]): string {
  return ['\nExamples:', ...examples.map((example) => `  lemming ${example}`)].join('\n');
}

export function wholeNumber(least: number): (text: string) => number {
  return (text) => {
    if (/^-?\d+$/.test(text.trim()) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number of ${least} or more.`);
  };
}

export function amount(text: string): number {
  if (/^\d*\.?\d+$/.test(text.trim())) return Number(text);
  throw new InvalidArgumentError('Expected a number of 0 or more.');
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

/** For a flag that may be repeated, or hold several names between commas. */
export function names(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').flatMap((name) => name.trim() || [])];
}

/** The text of an argument or of `-f`, if either was given. */
export function textFrom(argument: string | undefined, file: string | undefined): string | undefined {
  if (file === undefined) return argument?.trim();
  if (argument !== undefined) throw new UsageError('Give the text or --file, not both.');
  return readUserFile(file).replaceAll('\r\n', '\n').trim();
}

export function requiredText(what: string, argument: string | undefined, file: string | undefined): string {
  const text = textFrom(argument, file);
  if (text === undefined) throw new UsageError(`Give the ${what}, or --file.`);
  if (text === '') throw new Refusal('invalid', `The ${what} is empty.`);
  return text;
}

/** `-` is stdin. Text in another encoding is refused, since storing it would garble it. */
export function readUserFile(file: string): string {
  try {
    const text = new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(file === '-' ? 0 : file));
    if (!text.includes('\0')) return text;
  } catch (cause) {
    if (hasCode(cause, 'ENOENT')) throw new Refusal('not-found', `There is no file ${file}.`, { cause });
    if (hasCode(cause, 'EISDIR'))
      throw new Refusal('invalid', `${file} is a folder. Name a file.`, { cause });
    if (!hasCode(cause, 'ERR_ENCODING_INVALID_ENCODED_DATA')) throw cause;
  }
  throw new Refusal('invalid', `${file} is not UTF-8 text. Save it as UTF-8.`);
}
