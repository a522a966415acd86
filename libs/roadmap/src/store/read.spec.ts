import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { installed } from '@lemming/base/install.js';
import { projectWith } from '../../../../test/support/roadmaps.js';
import { addProgress } from '../transitions.js';

/** Written by the version of lemming-cli in its name, with a scripted agent. */
const sample = (name: string) => readFileSync(installed('libs/roadmap/samples', name), 'utf8');
const read = (text: string | Buffer) => projectWith(text).store.read();

describe("lemming-cli's files", () => {
  it('keeps ids that look like numbers as text', async () => {
    const { tasks } = await read(sample('v050-numeric-ids.yml'));
    expect(tasks.flatMap(({ parent }) => parent ?? [])).toEqual(['71e20455', '00481926', '90210337']);
    expect(tasks.map(({ id }) => id)).toEqual(expect.arrayContaining(['71e20455', '00481926']));
  });

  it('reads odd strings as they were written', async () => {
    const { tasks } = await read(sample('v050-odd-texts.yml'));
    expect(tasks.map(({ description }) => description)).toEqual(JSON.parse(sample('v050-odd-texts.json')));
  });

  it.each(['v010-fresh', 'v010-mid-task', 'v050-in-hooks', 'v081-mid-task'])(
    'loses no line of %s',
    async (name) => {
      const project = projectWith(sample(`${name}.yml`));
      const roadmap = await project.store.update((old) =>
        old.tasks.reduce((each, { id }) => addProgress(each, id, 'Ours'), old),
      );
      expect(roadmap.context).toMatch(/^# Recipe box\n/);
      expect(await project.reread()).toEqual(roadmap);
      const withoutOurs = project
        .text()
        .replace(/progress:\n +- Ours\n/g, 'progress: []\n')
        .replace(/ +- Ours\n/g, '');
      expect(withoutOurs).toBe(sample(`${name}.yml`));
    },
  );

  it("reads a task's own hooks", async () => {
    const { tasks } = await read(sample('v081-mid-task.yml'));
    expect(tasks.filter(({ oneshot, hooks }) => oneshot || hooks)).toMatchObject([
      { description: 'Fix a typo', oneshot: true },
      { description: 'Scale servings', hooks: ['testing'] },
    ]);
  });

  it('reads old keys, also beside the new ones', async () => {
    const roadmap = await read(
      'context: A\ngoal: B\ntasks:\n- description: x\n  progress: [one]\n  outcomes: [two]\n',
    );
    expect(roadmap).toMatchObject({ context: 'A\n\nB', tasks: [{ progress: ['one', 'two'] }] });
  });
});

describe('forms that people type', () => {
  it.each([
    ['- Just text', { description: 'Just text', status: 'pending' }],
    ['- {description: x, checked_by: me, seeds: 3}', { description: 'x' }],
    ['- description: 123', { description: '123' }],
    ["- {description: x, runner: '', check: OFF}", { runner: undefined, check: 'off' }],
    ['- description: yes', { description: 'yes' }],
    ['- description: 2026-01-02', { description: '2026-01-02' }],
    ['- {id: 1, description: x, status: Done}', { id: '1', status: 'completed' }],
    ['- Description: x\n  Status: In Progress\n  needs:\n  runner:', { status: 'in_progress' }],
    ['- description: x\n  progress: One note', { progress: ['One note'] }],
    ['- description: x\n  progress:\n  -\n  - 7', { progress: ['7'] }],
    [
      '- {id: a, description: x}\n- {id: b, description: x}\n-\n- description: x\n  needs: a, b',
      { needs: ['a', 'b'] },
    ],
    [
      '- description: x\n  status: pending\n  attempts: 3\n  completed_at: 17.5',
      { status: 'pending', completed_at: 17.5 },
    ],
  ])('%j', async (tasks, last) => {
    expect((await read(`tasks:\n${tasks}`)).tasks.at(-1)).toMatchObject(last);
  });

  it.each(['', '\n', '{}', '# Later\n', 'tasks:', 'tasks: ~\nconfig:\n', '---\ntasks: []\n...\n', '\uFEFF'])(
    '%j is an empty roadmap',
    async (text) => {
      expect(await read(text)).toMatchObject({ context: '', tasks: [], config: { retries: 3 } });
    },
  );

  it('reads the same with a byte order mark and other line ends', async () => {
    const text = sample('v010-mid-task.yml');
    for (const ending of ['\r\n', '\r'])
      expect(await read(`\uFEFF${text.replaceAll('\n', ending)}`)).toEqual(await read(text));
  });

  it('takes a bare duration as minutes', async () => {
    const { config } = await read('config:\n  time_limit: 30\n  Idle-Limit: 90s\n  max_run_time: none\n');
    expect([config.time_limit, config.idle_limit, config.max_run_time]).toEqual([30, 1.5, undefined]);
  });

  it('gives tasks without an id one that outlasts edits around them', async () => {
    const ids = async (text: string) => (await read(text)).tasks.map(({ id }) => id);
    const before = await ids('tasks:\n- One\n- Two\n- Two\n');
    expect(new Set(before).size).toBe(3);
    expect((await ids('tasks:\n- Zero\n- One\n- Two\n- Two\n')).slice(1)).toEqual(before);
  });
});

describe('a broken file', () => {
  const bomb = Array.from(
    { length: 30 },
    (_, at) => `k${at + 1}: &k${at + 1} {<<: [*k${at}, *k${at}]}\n`,
  ).join('');
  const two = '# Plan\ntasks:\n- id: a\n  description: A\n\n- id: b\n  description: B\n';

  it.each([
    [`${two}- description: C\n  id: a\n`, /line 9: Duplicate id "a"/],
    [`${two}  needs: [zz]\n`, /line 8: .*needs "zz"/],
    [`${two}  needs: [b]\n`, /line 8: Circular/],
    [two.replace('A\n', 'A\n  needs: [b]\n'), /line 5: Circular/],
    [`${two} status: done\n`, /line 8: /],
    [`${two}\tstatus: done\n`, /line 8: /],
    [`${two}  status: maybe\n`, /line 8: status: expected one of pending.*"maybe"/],
    [`${two}  description: Again\n`, /line 8: .*twice/],
    [`${two}  Description: Again\n`, /description: expected only once/],
    [`${two}- Fix: the thing\n`, /line 8: A task has no description/],
    [`${two}<<<<<<< HEAD\nconfig: {}\n=======\n`, /line 8: .*merge conflict/],
    [two.replace('id: b', 'id:\u00a0b'), /line 6: .*no-break space/],
    [`${two}config:\n  time_limit: banana\n`, /line 9: time_limit: expected a time/],
    [`${two}config:\n  max_run_costs: 20\n`, /line 9: max_run_costs: expected the key max_run_cost\b/],
    [`${two}  need: [a]\n`, /line 8: need: expected the key needs/],
    [`${two}tasks:\n- Again\n`, /line 8: .*twice/],
    [`${two}---\ntasks: []\n`, /line 8: A second YAML document/],
    [`${two}- *missing\n`, /line 8: .*no anchor/],
    ['tasks: [{id: a, description: A},\n  {id: a, description: B}]\n', /line 2: Duplicate/],
    ['tasks:\n  first: One\n', /line 1: tasks: expected a list/],
    ['- A task\n', /line 1: The file: expected the keys/],
    [Buffer.from('\n\ncontext: café', 'latin1'), /line 3: .*UTF-8/],
    [Buffer.from('\uFEFFtasks: []', 'utf16le'), /UTF-8/],
    [`x: ${'['.repeat(100_000)}`, /nested deeper/],
    [`k0: &k0 {a: b}\n${bomb}`, /aliases expand/],
    ['x: &x [*x]\n', /aliases expand/],
    [`tasks:\n${'- x\n'.repeat(50_001)}`, /more tasks than the limit/],
  ])('is refused with its line, left alone, and read once mended (%#)', async (content, message) => {
    const project = projectWith(content);
    const refusal = { code: 'broken-roadmap', message: expect.stringMatching(message) };
    await expect(project.store.read()).rejects.toMatchObject(refusal);
    await expect(project.store.update((roadmap) => ({ ...roadmap, context: 'New' }))).rejects.toMatchObject(
      refusal,
    );
    expect(readFileSync(project.tasksFile).equals(Buffer.from(content))).toBe(true);
    writeFileSync(project.tasksFile, two);
    expect((await project.store.read()).tasks).toHaveLength(2);
  });

  it('is refused past the size limit', async () => {
    const project = projectWith('');
    truncateSync(project.tasksFile, 2 ** 30);
    await expect(project.store.read()).rejects.toThrow(/limit of 32 MB/);
  });
});
