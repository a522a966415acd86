import type { Block } from './blocks.js';
import { soundsLikeBuild, soundsLikeCheck } from './test-files.js';

/** They change how every recipe runs. */
const SPECIAL = /^(SHELL|MAKEFLAGS|\.(SHELLFLAGS|IGNORE|ONESHELL))$/;
const DEFINED_NAME = /^(?:(?:export|override) +)?([^\s:=#][^:=#\n]*?)[ \t]*[:+?!]?[:=]/;

/** Rules and variables. The check's are those that it names or that sound like it; the rest build the code. */
export function makefileBlocks(text: string, words: ReadonlySet<string>): Block[] {
  const belongs = (name: string): boolean =>
    SPECIAL.test(name) ||
    (!name.includes('.') && soundsLikeCheck(name)) ||
    (words.has(name) && !soundsLikeBuild(name));
  // A line that is not indented starts a block, unless the one before it goes on.
  return text.split(/(?<=[^\\\r]\r?\n)(?=[^\s#])/).map((block) => {
    const [, names = ''] = DEFINED_NAME.exec(block.slice(0, 500)) ?? [];
    return { text: block, key: names.split(/\s+/).some(belongs) ? names : undefined };
  });
}
