import { posix } from 'node:path';
import { readManifest } from '../manifest.js';
import { readFile, type Source } from '../source.js';
import { readMakefile } from '../toolchains/others.js';
import { makefileBlocks } from './makefile.js';
import { checkScripts } from './package-json.js';
import { soundsLikeBuild, soundsLikeCheck } from './test-files.js';

/** What a check's command leads to. */
export interface Reach {
  /** The command's own words. */
  readonly words: ReadonlySet<string>;
  /** Scripts that it runs, and settings and expected output that it names. */
  readonly files: ReadonlySet<string>;
  /** The command, and the text of all the scripts that it runs. */
  readonly text: string;
}

const INTERPRETER =
  /(^|\/)((ba|da|z)?sh|source|\.|node|tsx|ts-node|deno|bun|python[\d.]*|ruby|perl|php|lua|bats)$/;
const WRAPPER = /^(\w+=.*|-.*|\d+s?|if|then|do|!|exec|env|time|timeout|npx|uv|poetry|run)$/;
const SETTINGS_FLAG = /^(-c|--config|--require|--import|--file)$/;
const SHELL_SCRIPT = /(\.(ba)?sh|(^|\/)[^./]+)$/;
const TOOLS_FOLDER = /^(scripts?|tools|\.?ci)\//;
const EXPECTED_OUTPUT = /(^|[^a-z])(expected|golden)([^a-z]|$)/i;
const MAX_FILES = 200;

const wordsOf = (command: string): string[] =>
  command
    .split(/[\s'"`<>|()]+|(?<=^--?\w+| --?\w+)=/)
    .filter(Boolean)
    .map((word) => posix.normalize(word.replace(/^@/, '')));

/** Follows a command through package scripts, Make rules and shell scripts, as they are in `source`. */
export async function reachOf(source: Source, command: string): Promise<Reach> {
  const words = new Set(wordsOf(command.replaceAll(/[;&]/g, ' ')));
  const files = new Set<string>();
  const texts = new Set([command]);
  const direct = new Set(texts);
  // A set's iterator also visits what is added on the way.
  for (const text of texts) {
    if (/\b(p?npm|yarn|bun)\b/.test(text)) {
      const scripts = readManifest(await readFile(source, 'package.json'))?.scripts ?? {};
      for (const name of checkScripts(scripts, words))
        for (const set of [texts, direct]) set.add(scripts[name] ?? '');
    }
    if (/\bmake\b/.test(text))
      for (const block of makefileBlocks(await readMakefile(source), words))
        if (block.key) texts.add(block.text);
    for (const path of filesNamedIn(text, direct.has(text))) {
      if (files.has(path) || files.size === MAX_FILES) continue;
      files.add(path);
      if (SHELL_SCRIPT.test(path)) texts.add((await readFile(source, path)) ?? '');
    }
  }
  return { words, files, text: [...texts].join('\n') };
}

/**
 * A check also runs the code that it judges, as in `node app.js | grep hello`. So a program counts only if its name
 * says so, or if it is a shell script whose exit code alone is the check's.
 */
function* filesNamedIn(text: string, direct: boolean): Generator<string> {
  for (const command of text.split(/&&|\|\||[;\n]/)) {
    const words = wordsOf(command.slice(0, 2000));
    const [first = '', ...rest] = words.filter((word) => !WRAPPER.test(word));
    const program = INTERPRETER.test(first) ? (rest[0] ?? '') : first;
    const decides = direct && SHELL_SCRIPT.test(program) && !/[|>`]|\$\(/.test(command.replace('2>&1', ''));
    if ((decides || TOOLS_FOLDER.test(program) || soundsLikeCheck(program)) && !soundsLikeBuild(program))
      yield program;
    yield* words.filter(
      (word, at) =>
        EXPECTED_OUTPUT.test(word) ||
        (SETTINGS_FLAG.test(words[at - 1] ?? '') &&
          /\.(json|[cm]?[jt]s|ya?ml|toml|ini|cfg|mk)$/.test(word) &&
          !soundsLikeBuild(word)),
    );
  }
}
