import * as fs from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, it, jest } from '@jest/globals';
import { git, scratch, scratchRepo } from '../../../test/support/scratch.js';
import { bench } from '../../../test/support/workspace.js';
import { Ledger } from './landing/ledger.js';
import { Stage } from './landing/stage.js';
import { UserIndex } from './landing/user-index.js';

const naming = { key: 'key', message: 'The task' };

afterEach(() => void jest.restoreAllMocks());

/** Makes a step throw, and keeps the landing from cleaning up after it, as if its process had died. */
function dieAt(owner: object, step: string, after: boolean) {
  const methods = owner as Record<string, (...args: unknown[]) => unknown>;
  const real = methods[step];
  jest.spyOn(methods, step).mockImplementation(function (this: unknown, ...args) {
    if (after) real?.apply(this, args);
    jest.spyOn(Stage.prototype, 'remove').mockReturnValue();
    jest.spyOn(UserIndex.prototype, 'unlock').mockReturnValue();
    throw new Error('Died');
  });
}

describe.each([
  ['commits', scratchRepo],
  ['files', scratch],
])('a landing as %s that is cut short', (mode, project) => {
  it.each<[string, object, string, boolean]>([
    ['before it is written down', Ledger.prototype, 'begin', false],
    ['once it is written down', Ledger.prototype, 'begin', true],
    ['before the files are in place', Stage.prototype, 'apply', false],
    ['once they are', Stage.prototype, 'apply', true],
    ['at its very end', Ledger.prototype, 'finish', false],
  ])('%s lands once, and leaves nothing behind', async (_, owner, step, after) => {
    const folder = project({ 'a.txt': 'a', 'gone.txt': '' });
    const { workspace, attempt, sharedDir } = await bench(folder);
    const change = await attempt((box) => {
      fs.writeFileSync(join(box, 'a.txt'), 'edited');
      fs.renameSync(join(box, 'gone.txt'), join(box, 'new.txt'));
    });
    dieAt(owner, step, after);
    await expect(workspace.land(change, naming)).rejects.toThrow('Died');
    jest.restoreAllMocks();

    const next = (await bench(folder, { sharedDir })).workspace;

    expect([next.target.mode, (await next.land(change, naming)).kind]).toEqual([mode, 'landed']);
    expect(fs.readdirSync(folder).filter((name) => name !== '.git')).toEqual(['a.txt', 'new.txt']);
    expect(fs.readFileSync(join(folder, 'a.txt'), 'utf8')).toBe('edited');
    if (mode === 'files') return;
    git(folder, 'add', '--all');
    expect([git(folder, 'status', '--porcelain'), git(folder, 'log', '--format=%s')]).toEqual([
      '',
      'The task\nStart',
    ]);
  });
});
