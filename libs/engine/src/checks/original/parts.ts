import { posix } from 'node:path';
import { MAKEFILES } from '../toolchains/others.js';
import { type Block, swapBlocks } from './blocks.js';
import { makefileBlocks } from './makefile.js';
import { withOldScripts } from './package-json.js';
import { rustBlocks } from './rust.js';

/** Gives a file's new text with the check's part of it as it was. */
export type PutBack = (before: string, after: string) => string;

const SECTIONS: Readonly<Record<string, RegExp>> = {
  'pyproject.toml': /^\[tool\.(pytest|coverage|tox)\b/,
  'setup.cfg': /^\[(tool:pytest|coverage:)/,
  'tox.ini': /^\[/,
  'Cargo.toml': /^\[(\[test\]|profile\.test)/,
  '.cargo/config.toml': /^\[(target|alias|env)\b/,
  '.cargo/config': /^\[(target|alias|env)\b/,
};
const RUN_SETTING = /^\s*(script-shell|node-options|ignore-scripts|if-present)\b/;

/**
 * For a file that holds part of the check beside other things, such as dependencies, which the new code needs.
 * `words` are those of the commands that the check runs.
 */
export function partIn(path: string, words: ReadonlySet<string>): PutBack | undefined {
  const name = posix.basename(path);
  if (name === 'package.json') return (before, after) => withOldScripts(before, after, words);
  const split = splitterFor(path, name, words);
  return split && ((before, after) => swapBlocks(split(before), split(after)));
}

function splitterFor(
  path: string,
  name: string,
  words: ReadonlySet<string>,
): ((text: string) => Block[]) | undefined {
  if (name.endsWith('.rs')) return rustBlocks;
  if (MAKEFILES.includes(name) || name.endsWith('.mk')) return (text) => makefileBlocks(text, words);
  if (name === '.npmrc')
    return (text) => text.split(/^/m).map((line) => ({ text: line, key: RUN_SETTING.exec(line)?.[1] }));
  const [, header] = Object.entries(SECTIONS).find(([file]) => `/${path}`.endsWith(`/${file}`)) ?? [];
  return (
    header &&
    ((text) =>
      text.split(/^(?=\[[[\w])/m).map((section) => ({
        text: section,
        key: header.test(section) ? section.slice(0, section.indexOf(']')) : undefined,
      })))
  );
}
