import { roadmapOf, task } from '../../../test/support/roadmaps.js';
import { setConfig } from './config.js';
import * as go from './transitions.js';

const running = roadmapOf(
  task('a', { status: 'in_progress', attempt_id: 'one', attempts: 2, progress: ['Note'] }),
);

describe('finding a task', () => {
  const roadmap = roadmapOf(task('ab'), task('abc'), task('xyz'));

  it('takes an exact id before a prefix', () => {
    expect(['ab', 'x'].map((id) => go.findTask(roadmap, id).id)).toEqual(['ab', 'xyz']);
  });

  it.each([
    ['', /empty/],
    ['a', /ambiguous/],
    ['q', /not found/],
  ])('refuses %j', (id, message) => {
    expect(() => go.findTask(roadmap, id)).toThrow(message);
  });
});

describe('adding, editing and moving', () => {
  const roadmap = roadmapOf(task('a1'), task('b1', { runner: 'codex', needs: ['a1'] }));

  it('keeps the objects of other tasks', () => {
    const next = go.addTask(roadmap, { id: 'c', description: ' New ', needs: ['a'] }, 1);
    expect(next.tasks[1]).toMatchObject({ description: 'New', needs: ['a1'], status: 'pending' });
    expect(next.tasks[2]).toBe(roadmap.tasks[1]);
  });

  it('clears a field for an empty text or null, and leaves one that is not given', () => {
    expect(go.editTask(roadmap, 'b', { runner: '', needs: null, model: undefined }).tasks[1]).toStrictEqual(
      task('b1'),
    );
    expect(go.editTask(roadmap, 'b', { needs: [] }).tasks[1]).toMatchObject({ runner: 'codex', needs: [] });
  });

  it('refuses what would break the roadmap', () => {
    expect(() => go.addTask(roadmap, { id: 'a1', description: 'Twin' })).toThrow(/Duplicate/);
    expect(() => go.addTask(roadmap, { id: 'c', description: ' ' })).toThrow(/empty/);
    expect(() => go.addTask(roadmap, { id: 'c', description: 'Far' }, 3)).toThrow(/0 to 2/);
    expect(() => go.editTask(roadmap, 'a', { needs: ['b'] })).toThrow(/Circular/);
    expect(() => go.moveTask(roadmap, 'b', 0)).toThrow(/Circular/);
    expect(go.moveTask(go.editTask(roadmap, 'a', { needs: [] }), 'b', 0).tasks[0]?.id).toBe('b1');
  });

  it('edits and deletes notes by their number', () => {
    const noted = go.addProgress(running, 'a', 'Second');
    expect(go.deleteProgress(go.editProgress(noted, 'a', 1, 'Last'), 'a', 0).tasks[0]?.progress).toEqual([
      'Last',
    ]);
    expect(() => go.deleteProgress(noted, 'a', -1)).toThrow(/no note -1/);
  });
});

describe('ending a task', () => {
  it('only records a request on a running task', () => {
    expect(go.completeTask(running, 'a', 'Old test').tasks[0]).toMatchObject({
      status: 'in_progress',
      requested_status: 'completed',
      waiver: 'Old test',
    });
    expect(go.failTask(running, 'a', 'No key').tasks[0]).toMatchObject({
      status: 'in_progress',
      requested_status: 'failed',
      reason: 'No key',
    });
  });

  it('never calls a task that was completed by hand verified, and keeps it completed', () => {
    const done = go.completeTask(roadmapOf(task('a')), 'a');
    expect(done.tasks[0]).toMatchObject({ status: 'completed', verdict: 'unchecked' });
    for (const change of [go.failTask, go.cancelTask, go.supersedeTask])
      expect(() => change(done, 'a', 'Why')).toThrow(/is completed/);
    expect(() => go.editTask(done, 'a', { description: 'Other' })).toThrow(/uncomplete/);
    expect(go.uncompleteTask(done, 'a').tasks[0]).toStrictEqual(task('a'));
  });

  it.each([go.cancelTask, go.resetTask, go.uncompleteTask, go.supersedeTask])(
    'disowns the attempt in %p',
    (change) => {
      const [ended] = change(go.completeTask(running, 'a'), 'a', 'Why').tasks;
      expect(ended).not.toHaveProperty('attempt_id');
      expect(ended).not.toHaveProperty('requested_status');
    },
  );

  it('forgets notes on reset, but not on uncomplete', () => {
    expect(go.resetTask(running, 'a').tasks[0]).toStrictEqual({
      ...task('a'),
      created_at: expect.any(Number),
    });
    expect(go.uncompleteTask(running, 'a').tasks[0]).toStrictEqual(task('a', { progress: ['Note'] }));
  });

  it('resumes a blocked task with its answer', () => {
    const blocked = roadmapOf(task('a', { status: 'blocked', question: 'Which?' }));
    expect(go.answerTask(blocked, 'a', 'This').tasks[0]).toStrictEqual(
      task('a', { progress: ['Question: Which?\nAnswer: This'] }),
    );
    expect(() => go.answerTask(running, 'a', 'This')).toThrow(/blocked/);
  });
});

describe('settings', () => {
  it.each([
    ['time_limit', '90s', 1.5],
    ['time_limit', '1h 30m', 90],
    ['time_limit', 'None', 0],
    ['time_limit', '0', 0],
    ['retries', 'default', 3],
    ['effort', 'HIGH', 'high'],
    ['max_run_cost', '$2.50', 2.5],
    ['max_run_cost', 'none', undefined],
    ['hooks', 'none', []],
    ['protect', '*.{pem,key}, docs/**,', ['*.{pem,key}', 'docs/**']],
    ['check', 'npm test, really', 'npm test, really'],
  ] as const)('reads %s %j', (key, text, value) => {
    expect(setConfig(setConfig(roadmapOf(), 'retries', '9'), key, text).config[key]).toEqual(value);
  });

  it.each([
    ['time_limit', '30', /30s for seconds, 30m for minutes/],
    ['time_limit', 'banana', /such as 90s/],
    ['time_limit', '-5m', /such as 90s/],
    ['time_limit', '1h30', /such as 90s/],
    ['retries', '0', /from 1/],
    ['retries', '2.5', /whole/],
    ['max_run_cost', '1,5', /number/],
    ['sandbox', 'none', /Unknown setting/],
    ['constructor', 'x', /Unknown setting/],
  ])('refuses %s %j', (key, text, message) => {
    expect(() => setConfig(roadmapOf(), key, text)).toThrow(message);
  });
});
