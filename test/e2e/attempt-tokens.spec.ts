import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cliProject, shellRunner } from '../support/cli.js';
import { scratch, scratchRepo, writeFiles } from '../support/scratch.js';
import { scriptedProject } from '../support/scripted-run.js';

const ROADMAP = `config: {check: 'off', hooks: [replan]}
tasks:
- {id: done, description: Finished long ago, status: completed}
- {id: broke, description: Failed long ago, status: failed}
- {id: own, description: The task that runs}
- {id: next, description: A pending task}
- {id: spare, description: Another pending task}
`;

const AGENT = {
  allowed: [
    'status',
    'status next --json',
    'config list',
    'logs own',
    'progress own "A note"',
    '--tasks-file /on/the/host/tasks.yml progress own "By the host path"',
    'brief "$(lemming add Child)" "Details for the child"',
  ],
  refused: [
    'add Sneaky --runner "sh -c true"',
    'add Sneaky --model big',
    'add Sneaky --check true',
    'add Sneaky --oneshot',
    'add Sneaky --hooks ""',
    'reject own "Only a review may"',
    '--project other status',
    'edit own --check true',
    'edit next --description Changed',
    'config set check true',
    'context Changed',
    'hooks set',
    'complete next',
    'fail next',
    'cancel next',
    'delete next',
    'reset own',
    'progress next "Not mine"',
    'brief next "Not mine"',
    '--run other status',
    'stop',
    'run',
    'token create mine',
    'allow example.com',
  ],
};

const ROADMAP_HOOK = {
  allowed: [
    'edit next --description Reworded',
    'supersede broke --reason "Split up"',
    'delete spare',
    'complete own',
    'cancel next',
    'cancel "$(lemming status | sed -n "s/.*(\\(.*\\)).*Child/\\1/p")"',
  ],
  refused: [
    'edit next --runner "sh -c true"',
    'edit next --check true',
    'edit done --index 0',
    'supersede done --reason Never',
    'fail own',
    'complete next',
    'config set retries 9',
    'ask Why',
  ],
};

it('a token is worth nothing once its attempt has ended', async () => {
  const project = scriptedProject({
    tasks: { first: {}, second: {} },
    agent: `if [ $ID = first ]; then echo "$LEMMING_TOKEN" > $W/token
      else for id in first second; do LEMMING_TOKEN=$(cat $W/token) lemming progress $id Late 2>> $W/said; done; fi
      lemming progress $ID "In time"; lemming complete $ID`,
  });

  await project.work();

  expect(project.seen('said')).toMatch(/^(Error: .*token.*\n){2}$/);
  expect((await project.status()).tasks.map(({ progress }) => progress)).toEqual([['In time'], ['In time']]);
});

describe('an attempt token', () => {
  const results = join(scratch(), 'results');
  const script = (who: string, { allowed, refused }: typeof AGENT) =>
    [...refused, ...allowed]
      .map(
        (line, index) =>
          `said=$(lemming ${line} 2>&1); echo "${who} ${index} $? $(echo "$said" | head -n 1)" >> ${results}`,
      )
      .join('\n');
  const project = cliProject({ folder: scratchRepo() });

  beforeAll(async () => {
    const hook = `#!/bin/sh\n${script('hook', ROADMAP_HOOK)}\n`;
    writeFiles(project.folder, { 'tasks.yml': ROADMAP, '.lemming/hooks/95-replan.sh': hook });
    chmodSync(join(project.folder, '.lemming/hooks/95-replan.sh'), 0o755);
    await project.ok('run', '--runner', shellRunner(`${script('agent', AGENT)}\nlemming complete $ID`));
  });

  describe.each([
    ['agent', AGENT],
    ['hook', ROADMAP_HOOK],
  ])('of the %s', (who, { allowed, refused }) => {
    const resultOf = (index: number) =>
      new RegExp(`^${who} ${index} (.*)`, 'm').exec(readFileSync(results, 'utf8'))?.[1];

    it.each(refused)('is refused `%s`', (line) => {
      expect(resultOf(refused.indexOf(line))).toMatch(/^1 Error: .*(attempt|may only)/);
    });

    it.each(allowed)('is allowed `%s`', (line) => {
      expect(resultOf(refused.length + allowed.indexOf(line))).toMatch(/^0 /);
    });
  });

  it('leaves only the allowed changes in the roadmap', async () => {
    const { tasks, config, context } = await project.status();

    expect({ context, config }).toMatchObject({
      context: '',
      config: { check: 'off', retries: 3, hooks: ['replan'] },
    });
    expect(tasks).toMatchObject([
      { id: 'done', status: 'completed' },
      { id: 'broke', status: 'superseded' },
      { id: 'own', status: 'completed', progress: ['A note', 'By the host path'] },
      { id: 'next', description: 'Reworded', progress: [] },
      { id: 'spare', status: 'superseded', description: 'Another pending task' },
      { description: 'Child', parent: 'own' },
    ]);
    expect(tasks.filter((task) => task.runner ?? task.model ?? task.check)).toEqual([]);
  });
});
