import { join } from 'node:path';
import { expect, it } from '@jest/globals';
import { git, scratchRepo } from '../../../../test/support/scratch.js';
import { bench } from '../../../../test/support/workspace.js';
import { attemptRecordSchema } from './attempt-record.js';
import { writeAttempt } from './task-files.js';
import { pruneSavedWork } from './saved-work.js';

it('old saved work goes, but not what landed or the newest of a task that did not', async () => {
  const { sharedDir, attempt, task } = await bench(scratchRepo());
  const record = (stateDir: string, id: string, work: string, outcome: string, started_at = 1) => {
    const facts = { version: 1, run: 'run', number: 1, runner: 'sh', credential: 'none', step: 'done' };
    writeAttempt(
      { stateDir },
      attemptRecordSchema.parse({ ...facts, id: work, task: id, work, outcome, started_at }),
    );
    return work;
  };
  const work = async (text: string) => (await attempt({ 'a.txt': text })).commit;
  const commits = {
    earlier: record(sharedDir, 'a', await work('earlier'), 'check-failed'),
    newest: record(sharedDir, 'a', await work('newest'), 'gave-up', 2),
    ofExec: record(join(sharedDir, 'runs/one'), 'a', await work('exec'), 'blocked'),
    forgotten: await work('forgotten'),
    landed: record(sharedDir, 'b', (await task({ 'b.txt': 'b' })).change.commit, 'landed'),
  };
  const kept = () => {
    const reachable = git(join(sharedDir, 'repository.git'), 'rev-list', '--all');
    return Object.entries(commits).flatMap(([name, commit]) => (reachable.includes(commit) ? name : []));
  };

  pruneSavedWork(sharedDir, Date.now() - 3_600_000);
  expect(kept()).toEqual(Object.keys(commits));
  pruneSavedWork(sharedDir, Date.now() + 1000);
  expect(kept()).toEqual(['newest', 'ofExec', 'landed']);
});
