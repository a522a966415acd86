import fc from 'fast-check';
import { parse } from 'yaml';
import { isRefusal } from '@lemming/base/refusal.js';
import { projectWith, roadmapOf, task } from '../../../../test/support/roadmaps.js';
import { setConfig } from '../config.js';
import type { Roadmap } from '../schema.js';
import * as go from '../transitions.js';
import { parseRoadmap } from './roadmap-read.part.js';
import { rewrite } from './roadmap-write.part.js';

const HAND_WRITTEN = `# Plan
goal: 'Shop'   # short
team: web

tasks:
  # First things
  - id: a
    description: "Caf\\xE9"
    Status: todo    # soon
    owner: {name: ops}
    needs: []
    outcomes:
    - 'one'  # why
    # between
    - two

  - Bare text # note
  # Last things
  - {id: c, description: C, size: 3}

# Settings
config:
  retries: 5  # patient
  colour: red
# End
`;

const LAYOUTS = [
  HAND_WRITTEN,
  `\uFEFF${HAND_WRITTEN.replaceAll('\n', '\r\n')}`,
  '',
  '# Only a comment',
  '{}',
  '\uFEFFtasks: [] # none\nconfig: {}',
  'config: {runner: x, other: y}\ntasks:\n- Twin\n- Twin\n-\n- >-\n  Folded\n  text\n- runner: x\n  description: Last',
  '---\ntasks:\n-\n-   description: |+\n      Kept\n\n-\n    id: b\n    description: B\n    progress: [x,\n      y]\n...\n',
  '{"tasks": [{"id": "a", "description": "A"}, "B"], "config": {"retries": 2}}',
  'base: &base {runner: x, progress: [n]}\ntasks:\n- &first\n  <<: *base\n  description: &text A\n- <<: *first\n  id: b\n  reason: *text\n- *text\n',
  'tasks:\n        # Deep\n- id: a\n  description: A\n  progress: []\n        # Deeper\n- id: b\n  progress:\n  -\n  - x\n        # Deeper\n  description: |\n    progress: []\n',
  'tasks: []\n        # Deep\n',
  'tasks:\n- id: a\n  "Progress": [x]\n  description: A\n- id: b\n  description: B\n  progress: One\n- id: c\n  description: C\n  progress:\n    One\n',
  '  context: Indented\n  tasks:\n  - One\n',
];

async function edited(text: string, change: (roadmap: Roadmap) => Roadmap): Promise<string> {
  const project = projectWith(text);
  expect(await project.store.update(change)).toEqual(await project.reread());
  return project.text();
}

describe('a write changes only its own lines', () => {
  const cases: [string, (roadmap: Roadmap) => Roadmap, string, string][] = [
    ['a status', (r) => go.patchTask(r, 'a', { status: 'failed' }), 'Status: todo ', 'Status: failed '],
    ['a quoted text', (r) => go.editTask(r, 'a', { description: '日本語 🐹' }), '"Caf\\xE9"', '"日本語 🐹"'],
    ['a new note', (r) => go.addProgress(r, 'a', 'no'), '- two\n', "- two\n    - 'no'\n"],
    ['a deleted note', (r) => go.deleteProgress(r, 'a', 1), '    - two\n', ''],
    ['a removed key', (r) => go.editTask(r, 'a', { needs: null }), '    needs: []\n', ''],
    ['the context', (r) => go.setContext(r, "It's"), "'Shop'", "'It''s'"],
    ['a setting', (r) => setConfig(r, 'retries', '2'), 'retries: 5', 'retries: 2'],
    ['a new setting', (r) => setConfig(r, 'hooks', 'a,b'), 'red\n', 'red\n  hooks: [a, b]\n'],
    ['a deleted task', (r) => go.deleteTasks(r, ['c']), '  - {id: c, description: C, size: 3}\n', ''],
    [
      'a flow mapping',
      (r) => go.editTask(r, 'c', { model: 'm' }),
      '{id: c, description: C, size: 3}',
      'id: c\n    description: C\n    size: 3\n    model: m',
    ],
  ];

  it.each(cases)('%s', async (_name, change, from, to) => {
    const expected = HAND_WRITTEN.replace(from, to);
    const windows = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    expect(await edited(HAND_WRITTEN, change)).toBe(expected);
    expect(await edited(windows(HAND_WRITTEN), change)).toBe(windows(expected));
  });

  it('moves a comment with its task', async () => {
    const text = 'tasks:\n- One\n# Why\n- {id: b, description: Two}\n';
    expect(await edited(text, (r) => go.moveTask(r, 'b', 0))).toBe(
      'tasks:\n# Why\n- {id: b, description: Two}\n- One\n',
    );
  });

  it('keeps anchors where no change depends on them', async () => {
    const text = 'base: &base {runner: x}\ntasks:\n- <<: *base\n  id: a\n  description: A\n';
    expect(await edited(text, (r) => go.editTask(r, 'a', { runner: 'z' }))).toBe(`${text}  runner: z\n`);
  });

  it('writes nothing for no change', async () => {
    const project = projectWith('{tasks: [One]}');
    const before = await project.store.read();
    expect(await project.store.update((roadmap) => structuredClone(roadmap))).toBe(before);
    expect(project.text()).toBe('{tasks: [One]}');
  });

  it('refuses a change that would break the file', async () => {
    const project = projectWith(HAND_WRITTEN);
    await expect(project.store.update((r) => go.patchTask(r, 'a', { needs: ['zz'] }))).rejects.toThrow(
      /unknown id/,
    );
    await expect(project.store.update((r) => go.patchTask(r, 'a', { cost: NaN }))).rejects.toThrow(/NaN/);
    expect(project.text()).toBe(HAND_WRITTEN);
  });
});

describe('any text, in any layout', () => {
  const RUNS = Number(process.env.LEMMING_TEST_RUNS ?? 300);
  const awkward = [
    'yes',
    'No',
    '~',
    'null',
    '1e3',
    '0o17',
    '017',
    '1_000',
    '12:30',
    '2026-01-02',
    '.5',
    '=',
    '<<',
    '---',
    '- ',
    ': ',
    ' #',
    '|+',
    '*a',
    '&a',
    '[',
    '}',
    ',',
    "'",
    '"',
    '\\',
    ' ',
    '\t',
    '\n',
    '\n\n',
    '\r',
    '\0',
    '\x7f',
    '\x85',
    '\xa0',
    '\u2028',
    '\uFEFF',
    '\uD800',
    '🐹',
    'é',
    'tasks:',
    '$&',
    'word',
  ];
  const text = fc
    .array(fc.oneof(fc.constantFrom(...awkward), fc.string({ maxLength: 3 })), { minLength: 1, maxLength: 5 })
    .map((parts) => parts.join(''));
  const read = (bytes: Buffer) => parseRoadmap('tasks.yml', bytes);

  const steps: ((roadmap: Roadmap, id: string, text: string, number: number) => Roadmap)[] = [
    (r, _id, description, at) =>
      go.addTask(r, { id: go.newTaskId(r), description }, at % (r.tasks.length + 1)),
    (r, id, description) => go.addTask(r, { id: go.newTaskId(r), description, needs: [id], parent: id }),
    (r, id, note) => go.addProgress(r, id, note),
    (r, id, note) => go.addProgress(r, id, `Two\n${note}`),
    (r, id, note) => go.editProgress(r, id, 0, note),
    (r, id) => go.deleteProgress(r, id, 0),
    (r, id, each) =>
      go.patchTask(r, id, { description: each, reason: each, criteria: [each, each], runner: undefined }),
    (r, id) => go.completeTask(r, id),
    (r, id) => go.resetTask(r, id),
    (r, id, reason) => go.supersedeTask(r, id, reason),
    (r, id) => go.deleteTasks(r, [id]),
    (r, id, _text, at) => go.moveTask(r, id, at % r.tasks.length),
    (r, _id, context) => ({ ...r, context }),
    (r, _id, each) => setConfig(r, 'protect', each),
    (r, _id, each, at) => setConfig(r, 'runner', at % 2 ? each : ''),
    (r, _id, _text, at) => setConfig(r, 'time_limit', `${at % 200}s`),
  ];

  it('reads back as it was written, with the layout that a fresh reader finds', async () => {
    const step = fc.tuple(fc.constantFrom(...steps), fc.nat(), text);
    await fc.assert(
      fc.asyncProperty(
        fc.constantFrom(...LAYOUTS),
        fc.array(step, { maxLength: 8 }),
        async (layout, chosen) => {
          let snapshot = await read(Buffer.from(layout));
          for (const [change, number, typed] of chosen) {
            const { roadmap } = snapshot;
            let next = roadmap;
            try {
              next = change(roadmap, roadmap.tasks[number % roadmap.tasks.length]?.id ?? '', typed, number);
            } catch (error) {
              if (!isRefusal(error)) throw error;
            }
            snapshot = await rewrite(snapshot, next, read);
            const fresh = await read(snapshot.bytes);
            expect(fresh.roadmap).toEqual(next);
            if (next.tasks.length > 0) expect(fresh.layout?.sizes).toEqual(snapshot.layout?.sizes);
          }
          if (layout.includes('team: web')) {
            for (const kept of [
              '# Plan',
              '# First things',
              '# Last things',
              '# End',
              'team: web',
              '# patient',
              'colour: red',
            ]) {
              expect(snapshot.bytes.toString()).toContain(kept);
            }
          }
        },
      ),
      { seed: 7, numRuns: RUNS },
    );
  });

  it.each(['1.1', '1.2'] as const)('is text to a reader of YAML %s', async (version) => {
    await fc.assert(
      fc.asyncProperty(text, async (typed) => {
        const next = {
          ...roadmapOf(task('589e4219', { description: typed, progress: [typed], needed_by: [typed] })),
          context: typed,
        };
        const { bytes } = await rewrite(await read(Buffer.alloc(0)), next, read);
        expect({ context: '', ...parse(bytes.toString(), { version }) }).toEqual({
          context: typed,
          tasks: next.tasks,
        });
      }),
      { seed: 8, numRuns: RUNS },
    );
  });
});
