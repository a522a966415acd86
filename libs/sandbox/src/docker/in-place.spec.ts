import { execFileSync } from 'node:child_process';
import { readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describeOnBoth, describeOnDocker, startRig } from '../../../../test/support/sandbox-rig.js';
import { scratch } from '../../../../test/support/scratch.js';

const self = process.getuid?.() ?? 0;
/** Only root can give a folder away. Anyone else tests with their own id. */
const USERS = self === 0 ? [501, 1000, 1234] : [self];

function folderOf(user: number) {
  const folder = join(
    scratch({ 'my app/tasks.yml': 'tasks', 'my app/.git/config': 'config', 'my app/.env': 'local' }),
    'my app',
  );
  execFileSync('chown', ['-R', String(user), folder]);
  return folder;
}

const inPlace = (folder: string, ...readOnly: string[]) => ({
  source: { kind: 'in-place', folder, readOnly: readOnly.map((path) => join(folder, path)) } as const,
});

describeOnBoth('working in place', (sandbox) => {
  it('changes the folder itself, one job at a time, and saves nothing', async () => {
    const rig = await startRig(sandbox);
    const folder = folderOf(USERS[0] ?? self);
    const script = 'mkdir busy && cat .env >> log && sleep 0.2 && rmdir busy';
    const runs = await Promise.all([rig.run(script, inPlace(folder)), rig.run(script, inPlace(folder))]);

    expect(runs).toMatchObject([0, 0].map((code) => ({ result: { code }, saves: [] })));
    expect(readFileSync(join(folder, 'log'), 'utf8')).toBe('locallocal');
  });
});

describeOnDocker('a mounted folder', () => {
  it.each(USERS)('of user %d is written as that user, who also has a home', async (user) => {
    const folder = folderOf(user);
    const run = await (
      await startRig('docker')
    ).run('touch new ~/file "$XDG_CACHE_HOME/file" && id -u', inPlace(folder));

    expect(run.stdout).toBe(`${user}\n`);
    expect(statSync(join(folder, 'new')).uid).toBe(user);
  });

  it('keeps its read-only paths as they are, and follows no link out of itself', async () => {
    const rig = await startRig('docker');
    const folder = folderOf(USERS[0] ?? self);
    symlinkSync(scratch({ 'outside.txt': '' }), join(folder, 'link'));
    const attempts = [
      'echo x > tasks.yml',
      'rm tasks.yml',
      'echo x > .git/config',
      'mv .git moved',
      'ls link/',
      'touch new',
    ];
    const script = attempts.map((attempt) => `(${attempt}) && echo '${attempt}'`).join('; ');

    expect(
      (await rig.run(script, inPlace(folder, 'tasks.yml', '.git/config', 'link', 'missing'))).stdout,
    ).toBe('touch new\n');
    expect((await rig.run(`${script}; cat .env`, inPlace(folder, '.'))).stdout).toBe('local');
  });

  (self === 0 ? it : it.skip)('of root is refused with the remedy', async () => {
    const { result } = await (await startRig('docker')).run('true', inPlace(folderOf(0)));

    expect(result).toEqual({
      kind: 'cannot-start',
      message: expect.stringContaining('chown -R 1000:1000') as string,
    });
  });
});
