import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../../test/support/scratch.js';
import { readRulesFile } from './rules-file.js';

it('takes the first file that says something, however it was saved', () => {
  const files = { 'AGENTS.md': ' \n', '.lema/rules.md': 'Last' };
  expect(readRulesFile(scratch(files))).toEqual({ name: '.lema/rules.md', text: 'Last' });
  expect(readRulesFile(scratch({ ...files, 'claude.MD': '\uFEFFOne\r\nTwo\r\n' }))).toEqual({
    name: 'claude.MD',
    text: 'One\nTwo',
  });
  expect(readRulesFile(scratch())).toBeUndefined();
});

it.each([
  ['docs/rules.md', 'Inside'],
  ['../outside.md', undefined],
  ['.env', undefined],
  ['.git/config', undefined],
])('follows a link to %s only if that is code of the project', (target, text) => {
  const top = scratch({
    'outside.md': 'Outside',
    'app/docs/rules.md': 'Inside',
    'app/.env': 'KEY=made-up',
    'app/.git/config': '[core]',
  });
  symlinkSync(target, join(top, 'app', 'AGENTS.md'));
  expect(readRulesFile(join(top, 'app'))?.text).toBe(text);
});
