import { refractor } from 'refractor';
import docker from 'refractor/docker';
import jsx from 'refractor/jsx';
import toml from 'refractor/toml';
import tsx from 'refractor/tsx';

for (const language of [docker, jsx, toml, tsx]) refractor.register(language);
refractor.alias({
  javascript: ['mjs', 'cjs'],
  typescript: ['mts', 'cts'],
  rust: 'rs',
  c: 'h',
  cpp: ['cc', 'hpp'],
  bash: 'zsh',
});

/** By the file's extension, or its whole name where it has none. */
export function languageOf(path: string): string {
  const name = path.toLowerCase().split(/[./]/).at(-1) ?? '';
  return refractor.listLanguages().includes(name) ? name : 'plain';
}

export const highlight = (text: string, language: string) => refractor.highlight(text, language);
