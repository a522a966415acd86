import { chmodSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { git, scratch } from '../support/scratch.js';
import { scriptedProject } from '../support/scripted-run.js';

const planned = (id, needs = []) => ({
  id,
  needs,
  description: `Make ${id}`,
  category: 'general',
  criteria: [`${id} exists`],
});
const SURE = {
  root_cause: 9,
  solution: 10,
  evidence: [{ kind: 'reason', note: 'Seen.', file: 'README.md', line: 1 }],
  falsifiers: ['Ran it.'],
  gaps: [],
};
const submit = (result) => `lemming submit '${JSON.stringify(result)}'`;

function autoProject({
  plan = submit({ tasks: [planned('a'), planned('b', ['a'])] }),
  report = submit(SURE),
  review = '',
  ...more
} = {}) {
  const project = scriptedProject({
    tasks: { mine: 'Not for auto' },
    config: { check: 'test -e README.md' },
    agent:
      `case "$LEMMING_STEP" in _plan*) echo x > stray.txt; cp "$PROMPT" "$W/prompt"; ${plan}; exit;; _review*) ${review}; exit;; esac
      echo $ID > $ID.txt; ${report}; lemming complete $ID`.replace('_review*) ;', '_review*) '),
    ...more,
  });
  return { ...project, lastRun: async () => JSON.parse(await project.ok('runs', '--json')).items[0] };
}

describe('auto', () => {
  it("plans, works on a branch of its own and merges, leaving the project's roadmap alone", async () => {
    const project = autoProject();
    const roadmap = project.read('tasks.yml');
    expect((await project.run('auto', 'Make two things')).code).toBe(0);
    expect([project.subjects(), project.has('stray.txt'), project.read('tasks.yml')]).toEqual([
      ['Make a', 'Make b'],
      false,
      roadmap,
    ]);
    const run = await project.lastRun();
    expect(run).toMatchObject({ phase: 'done', result: 'merged' });
    expect((await project.status('--run', run.id)).tasks).toMatchObject([
      { verdict: 'verified' },
      { verdict: 'verified' },
    ]);
  });

  it('stops at the plan, which can be edited, and resumes without planning again', async () => {
    const project = autoProject();
    await project.ok('auto', '--plan-only', '--no-merge', 'Make two things');
    const { id, branch } = await project.lastRun();
    expect((await project.run('auto', '--plan-only', 'Make two things')).stderr).toContain(
      `started before, as ${id}`,
    );
    await project.ok('delete', 'b', '--run', id);
    await project.ok('auto', '--resume', id);
    expect(project.calls()).toEqual(['_plan', '_plan', 'a']);
    expect([project.subjects(), git(project.folder, 'log', '-1', '--format=%s', branch)]).toEqual([
      [],
      'Make a',
    ]);
    await project.ok('cleanup', '--run-id', id, '--branches');
    expect(git(project.folder, 'branch', '--list', branch)).toBe('');
  });

  it('repairs an invalid plan once, and then runs the prompt as one task', async () => {
    const project = autoProject({ plan: submit({ tasks: [planned('a', ['b']), planned('b', ['a'])] }) });
    expect((await project.run('auto', 'Do it all')).code).toBe(0);
    expect([project.calls(), project.subjects()]).toEqual([['_plan', '_plan', 'goal'], ['Do it all']]);
    expect(project.seen('prompt')).toContain('first result was refused');
  });

  it('asks about intent only with --clarify, and plans with the answer', async () => {
    const project = autoProject({
      plan: `${submit({ questions: ['Which colour?'], tasks: [] })} || ${submit({ tasks: [planned('a')] })}`,
    });
    expect(await project.run('auto', '--clarify', 'Paint it')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Which colour?'),
    });
    await project.ok('answer', (await project.lastRun()).id, 'Green');
    await project.ok('auto', '--resume');
    expect([project.seen('prompt')?.includes('Green'), project.subjects()]).toEqual([true, ['Make a']]);
  });

  it.each([
    [
      'a low score',
      { ...SURE, solution: 8, gaps: ['No test of the real thing'] },
      'No test of the real thing',
      ['_plan', 'a'],
    ],
    [
      'a line that does not exist',
      { ...SURE, evidence: [{ ...SURE.evidence[0], line: 99 }] },
      'README.md:99',
      ['_plan', 'a', 'a'],
    ],
    ['a malformed report', { root_cause: 'high' }, 'root_cause', ['_plan', 'a', 'a']],
  ])('blocks a task for %s', async (_what, report, reason, calls) => {
    const project = autoProject({ report: submit(report) });
    const { code, stdout } = await project.run('auto', 'Make two things');
    const { id } = await project.lastRun();
    expect([code, stdout]).toEqual([1, expect.stringContaining(`lemming --run ${id} answer`)]);
    const { tasks } = await project.status('--run', id);
    expect(tasks).toMatchObject([
      { status: 'blocked', reason: expect.stringContaining(reason) },
      { status: 'pending' },
    ]);
    expect([project.calls(), project.subjects()]).toEqual([calls, []]);
  });

  it('never lets confidence pass a failing check', async () => {
    const project = autoProject({ config: { check: 'test ! -e a.txt', retries: 1 } });
    expect((await project.run('auto', 'Make two things')).code).toBe(1);
    expect(project.subjects()).toEqual([]);
  });

  it("turns a reviewer's findings into a bounded number of tasks at high effort", async () => {
    const project = autoProject({
      plan: submit({ tasks: [planned('a')] }),
      review: submit({ findings: ['p', 'q', 'r', 's'].map((id) => planned(id)) }),
    });
    expect((await project.run('auto', '--effort', 'high', 'Make it')).code).toBe(0);
    expect(project.subjects().toSorted()).toEqual(['Make a', 'Make p', 'Make q', 'Make r']);
    expect((await project.lastRun()).warnings).toEqual([expect.stringContaining('Make s')]);
  });

  it('stops at the cap on calls, and goes on from there when resumed', async () => {
    const project = autoProject();
    expect(await project.run('auto', '--max-calls', '2', 'Make two things')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('2 agent calls'),
    });
    await project.ok('auto', '--resume');
    expect(project.calls()).toEqual(['_plan', 'a', 'b']);
  });

  it('goes on from a branch that a person has mended, and checks it again', async () => {
    const project = autoProject({ plan: submit({ tasks: [planned('a')] }) });
    const commit = (path, content) => {
      writeFileSync(join(project.folder, path), content);
      git(project.folder, 'add', path);
      git(project.folder, 'commit', '-qm', `Write ${path}`);
    };
    await project.ok('auto', '--plan-only', 'Make it');
    const { branch } = await project.lastRun();
    commit('a.txt', 'mine\n');
    expect((await project.run('auto', '--resume')).stdout).toContain('clashes with the result in a.txt');

    git(project.folder, 'switch', '-q', branch);
    git(project.folder, 'merge', '-q', '--no-edit', '-s', 'ours', 'main');
    git(project.folder, 'rm', '-q', 'README.md');
    commit('a.txt', 'both\n');
    git(project.folder, 'switch', '-q', 'main');
    expect((await project.run('auto', '--resume')).stdout).toContain('The check fails on the result');

    git(project.folder, 'switch', '-q', branch);
    commit('README.md', 'Back\n');
    git(project.folder, 'switch', '-q', 'main');
    await project.ok('auto', '--resume');
    expect([project.read('a.txt'), project.calls()]).toEqual(['both\n', ['_plan', 'a']]);
  });

  it('pushes the branch and opens a pull request with gh', async () => {
    const bin = scratch({
      gh: '#!/bin/sh\n[ "$2" = create ] && echo "https://git.example/pull/1?$3"\nexit 0\n',
    });
    chmodSync(join(bin, 'gh'), 0o755);
    const remote = scratch();
    git(remote, 'init', '-q', '--bare');
    const project = autoProject({ env: { PATH: `${bin}:${process.env.PATH}` } });
    git(project.folder, 'remote', 'add', 'origin', remote);
    await project.ok('auto', '--pr', 'Make two things');
    const { branch, pull_request } = await project.lastRun();
    expect([git(remote, 'log', '-1', '--format=%s', branch), pull_request]).toEqual([
      'Make b',
      'https://git.example/pull/1?--base=main',
    ]);
  });
});

describe('exec', () => {
  const answering = `emit '{"type":"final","text":"It prints hello."}'`;

  it('answers a question with no check, but does not call doing nothing a fix', async () => {
    const project = scriptedProject({
      agent: `lemming complete $ID; ${answering}`,
      config: { check: 'false' },
    });
    expect(await project.run('exec', 'What does it do?')).toMatchObject({
      code: 0,
      stdout: 'It prints hello.\n',
    });
    expect((await project.run('exec', 'Fix the failing tests')).code).toBe(1);
    expect(await project.statuses()).toEqual({ a: 'pending' });
  });
});
