import { basename } from 'node:path';
import { Refusal } from '@lemming/base/refusal.js';
import { IN_SANDBOX } from '@lemming/queue/job.js';
import { split } from 'shlex';
import type { Words } from './adapter.js';

const PLACEHOLDER = '{{prompt}}';
/** Linux refuses an argument of 128 KiB. */
const ARGUMENT_BYTES = 120_000;
const POINTER = `Your instructions are too long to pass here. Read all of the file ${IN_SANDBOX.promptFile} and follow them.`;

export function splitCommand(command: string): Words {
  let words: string[];
  try {
    words = split(command.trim());
  } catch (cause) {
    throw new Refusal('invalid', `The runner "${command}" has an unclosed quote or a stray backslash.`, {
      cause,
    });
  }
  const [program, ...args] = words;
  if (!program) throw new Refusal('invalid', 'The runner is empty. Name one, such as claude or codex.');
  return [program, ...args];
}

export function baseName([program]: Words): string {
  return basename(program);
}

export function isTemplate(words: readonly string[]): boolean {
  return words.some((word) => word.includes(PLACEHOLDER));
}

/** The words with the prompt at each `{{prompt}}`. One that no argument can hold is replaced by its file's path. */
export function fillTemplate(words: readonly string[], prompt: string): string[] {
  return words.map((word) => {
    const parts = word.split(PLACEHOLDER);
    const filled = parts.join(prompt);
    const fits = Buffer.byteLength(filled) <= ARGUMENT_BYTES && !prompt.includes('\0');
    return fits ? filled : parts.join(POINTER);
  });
}

export function promptArgument(prompt: string): string[] {
  return fillTemplate([PLACEHOLDER], prompt);
}

/** Where one of these flags stands, as `--flag value` or `--flag=value`. */
function findFlag(words: readonly string[], names: readonly string[]): number {
  return words.findIndex((word) => names.some((name) => word === name || word.startsWith(`${name}=`)));
}

export function hasFlag(words: readonly string[], names: readonly string[]): boolean {
  return findFlag(words, names) >= 0;
}

export function flagValue(words: readonly string[], names: readonly string[]): string | undefined {
  const index = findFlag(words, names);
  const word = words[index];
  return word?.includes('=') ? word.slice(word.indexOf('=') + 1) : word && words[index + 1];
}

export function withoutFlag(words: readonly string[], names: readonly string[]): readonly string[] {
  const index = findFlag(words, names);
  return index < 0 ? words : words.toSpliced(index, words[index]?.includes('=') ? 1 : 2);
}
