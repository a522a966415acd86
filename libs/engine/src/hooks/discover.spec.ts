import { chmodSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { scratch } from '../../../../test/support/scratch.js';
import { discoverHooks } from './discover.js';
import { installHooks } from './install.js';

type Files = Record<string, string>;

function place(project: Files = {}, global: Files = {}) {
  const under = (folder: string, files: Files) =>
    scratch(Object.fromEntries(Object.entries(files).map(([name, text]) => [`${folder}/${name}`, text])));
  const folders = { folder: under('.lemming/hooks', project), home: under('hooks', global) };
  const hooks = (enabled?: string[]) => discoverHooks({ ...folders, enabled });
  return {
    ...folders,
    hooks,
    path: (name: string) => join(folders.folder, '.lemming/hooks', name),
    named: (name: string) => hooks().find((hook) => hook.name === name),
    running: (enabled?: string[]) => hooks(enabled).flatMap((hook) => (hook.enabled ? hook.name : [])),
  };
}

it('runs the built-in hooks by default, with the roadmap hook last', () => {
  expect(
    place()
      .hooks()
      .map(({ name, stage, enabled }) => [name, stage, enabled]),
  ).toEqual([
    ['readability', 'review', true],
    ['testing', 'review', true],
    ['roadmap', 'roadmap', true],
  ]);
});

it('prefers the project to the global folder, and that to a built-in', () => {
  const { named } = place(
    { 'Roadmap.MD': '\uFEFFMine\r\n' },
    { 'roadmap.md': 'Global', '60-testing.md': 'Global' },
  );
  expect(named('roadmap')).toMatchObject({ source: 'project', text: 'Mine\n', stage: 'roadmap' });
  expect(named('testing')).toMatchObject({ source: 'global', text: 'Global' });
});

it('orders by number, or by the setting, and always reviews first', () => {
  const { running, named } = place({
    '10-first.md': 'x',
    'lint.md': 'x',
    '95-notify.md': 'x',
    'taskrunner.md': 'x',
    'README.md': 'x',
    'lint.md~': 'x',
  });
  expect(running()).toEqual(['first', 'lint', 'readability', 'testing', 'roadmap', 'notify']);
  expect(named('notify')?.stage).toBe('roadmap');
  expect(running(['roadmap', 'Testing', 'gone', '10-first'])).toEqual(['testing', 'first', 'roadmap']);
  expect(running([])).toEqual([]);
});

it('switches off a hook that an empty file masks, unless the setting names it', () => {
  const { running, hooks } = place({ '50-readability.md': '\uFEFF\r\n', '70-ux.md': '' });
  expect(running()).toEqual(['testing', 'roadmap']);
  expect(hooks(['readability'])[0]).toMatchObject({ name: 'readability', source: 'built-in', enabled: true });
});

it('takes executable files as scripts, and says why another script does not run', () => {
  const { path, named } = place({
    '20-audit.sh': '#!/bin/sh\r\nexit 0\r\n',
    'idle.py': '#!/usr/bin/env python3\n',
    'data.csv': 'a,b',
  });
  chmodSync(path('20-audit.sh'), 0o755);
  expect(named('audit')).toMatchObject({ kind: 'script', enabled: true, text: '#!/bin/sh\nexit 0\n' });
  expect(named('idle')).toMatchObject({ enabled: false, problem: expect.stringContaining('chmod +x') });
  expect(named('data')).toBeUndefined();
});

it('follows links within the project, and none out of it', () => {
  const { path, named } = place({ '../../docs/review.md': 'Inside', 'lint.md': 'x' });
  symlinkSync('../../docs/review.md', path('inside.md'));
  symlinkSync(join(scratch({ secret: 'Outside' }), 'secret'), path('outside.md'));
  expect(named('inside')).toMatchObject({ enabled: true, text: 'Inside' });
  expect(named('outside')).toMatchObject({
    enabled: false,
    text: '',
    problem: expect.stringContaining('link out'),
  });
});

it("installs links to the built-in hooks, over dead links but not over the user's own files", () => {
  const { home, named, running } = place({}, { '60-testing.md': 'Mine' });
  symlinkSync(join(home, 'gone'), join(home, 'hooks', 'roadmap.md'));
  expect(installHooks(home).map(({ path, installed }) => [basename(path), installed])).toEqual([
    ['readability.md', true],
    ['roadmap.md', true],
    ['60-testing.md', false],
  ]);
  expect(named('roadmap')).toMatchObject({ source: 'global', text: expect.stringContaining('{{roadmap}}') });
  expect(named('testing')?.text).toBe('Mine');
  expect(running()).toEqual(['readability', 'testing', 'roadmap']);
});
