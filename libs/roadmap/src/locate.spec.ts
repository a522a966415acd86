import { createHash } from 'node:crypto';
import { readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../../test/support/scratch.js';
import { locateProject, runProject } from './locate.js';

const hashed = (path: string) => createHash('sha256').update(path).digest('hex').slice(0, 12);

it('keeps the roadmap in home where the folder has none, and creates nothing to read it', async () => {
  const [cwd, home, links] = [scratch(), scratch(), scratch()];
  symlinkSync(cwd, join(links, 'link'));
  const project = locateProject({ cwd: join(links, 'link'), home });
  const stateDir = join(home, hashed(cwd));
  expect(project).toMatchObject({ folder: cwd, stateDir, tasksFile: join(stateDir, 'tasks.yml') });
  expect(locateProject({ cwd, home, tasksFile: project.tasksFile })).toEqual(project);
  expect((await project.store.read()).tasks).toEqual([]);
  expect([...readdirSync(cwd), ...readdirSync(home)]).toEqual([]);
});

it('takes ./tasks.yml if it exists, and works where a named file is', () => {
  const [folder, home] = [scratch({ 'tasks.yml': '' }), scratch()];
  const tasksFile = join(folder, 'tasks.yml');
  const expected = { folder, tasksFile, stateDir: join(home, hashed(tasksFile)) };
  expect(locateProject({ cwd: folder, home })).toMatchObject(expected);
  expect(locateProject({ cwd: scratch(), home, tasksFile })).toMatchObject(expected);
});

it("gives a run a roadmap inside the project's state folder", () => {
  const project = locateProject({ cwd: scratch(), home: scratch() });
  const stateDir = join(project.sharedDir, 'runs', 'r1');
  expect(runProject(project, 'r1')).toMatchObject({
    key: project.key,
    folder: project.folder,
    stateDir,
    run: 'r1',
  });
  expect(() => runProject(project, '../other')).toThrow(/not a run id/);
});
