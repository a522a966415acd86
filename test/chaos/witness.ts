import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { folderWith, repositoryWith } from '../bench/measure.js';

const STEPS = [1, 2, 3];

/**
 * Writes its files one by one, and tells a folder outside the sandbox of each. It can so see for itself that
 * another agent holds its task, or that a file which it had written is gone.
 */
const AGENT = (witness: string) => `#!/bin/sh
umask 0; id=$LEMMING_PARENT_TASK_ID; W=${witness}
exec 9>> $W/$id.lock
flock -n 9 || echo "$id ran twice at once" >> $W/violations
echo $id >> $W/starts
for step in ${STEPS.join(' ')}; do
  [ -s $id.$step ] && continue
  [ -e $W/$id.$step ] && echo "$id lost its file $step" >> $W/violations
  echo $step > $id.$step; touch $W/$id.$step; sleep 0.2
done
lemming progress $id "Wrote the files"; lemming complete $id
`;

/** A project for the chaos to fall on, and the judge of what became of it. */
export function witnessedProject() {
  const witness = folderWith({ violations: '', starts: '' });
  for (const path of ['', 'violations', 'starts']) chmodSync(join(witness, path), 0o777);
  const folder = repositoryWith({
    'agent.sh': AGENT(witness),
    '.gitignore': 'tasks.*\n',
    'tasks.yml': 'config:\n  runner: ./agent.sh\n  check: sleep 0.1\n  hooks: []\n  retries: 1\n',
  });
  const lines = (text: string) => text.split('\n').filter(Boolean);
  const told = (name: string) => lines(readFileSync(join(witness, name), 'utf8'));
  const git = (...args: string[]) => lines(execFileSync('git', args, { cwd: folder, encoding: 'utf8' }));
  const tasks = (): { id: string; status: string; attempts: number; verdict: string }[] =>
    parse(readFileSync(join(folder, 'tasks.yml'), 'utf8')).tasks ?? [];

  return {
    folder,
    mount: `${witness}:${witness}:rw`,
    starts: () => told('starts').length,
    open: () => tasks().filter(({ status }) => status === 'pending' || status === 'in_progress').length,
    agentsRunning: () =>
      readdirSync(witness).some(
        (name) =>
          name.endsWith('.lock') && spawnSync('flock', ['-n', join(witness, name), 'true']).status !== 0,
      ),
    verdict() {
      const landed = git('log', '--format=%(trailers:key=Lemming-Task,valueonly)');
      const faults = tasks().flatMap(({ id, status, attempts, verdict }) => {
        const landings = landed.filter((task) => task === id).length;
        return [
          (status !== 'completed' || verdict !== 'verified') && `${id} ended ${status}, ${verdict}`,
          attempts !== 1 && `${id} spent ${attempts} attempts`,
          landings !== 1 && `${id} landed ${landings} times`,
          !STEPS.every((step) => existsSync(join(folder, `${id}.${step}`))) && `${id} lacks a file`,
        ].filter((fault) => fault !== false);
      });
      const dirty = git('status', '--porcelain').map((line) => `The checkout is dirty: ${line}`);
      git('fsck', '--no-dangling');
      return { tasks: tasks().length, violations: [...told('violations'), ...faults, ...dirty] };
    },
  };
}

export type WitnessedProject = ReturnType<typeof witnessedProject>;
