import fc from 'fast-check';
import { roadmapOf, task } from '../../../test/support/roadmaps.js';
import { withLostWrites } from './old-copy.js';
import type { Roadmap, Task } from './schema.js';
import * as go from './transitions.js';

const RUN_START = 100;
const running = (id: string, at: number, fields: Partial<Task> = {}) =>
  task(id, { status: 'in_progress', attempts: 1, attempt_id: `${id}${at}`, last_started_at: at, ...fields });
const done = (id: string, at: number, fields: Partial<Task> = {}) =>
  task(id, { status: 'completed', attempts: 1, last_started_at: at, completed_at: at + 1, ...fields });
const mended = (saved: Roadmap, known: Roadmap) => withLostWrites(saved, known, RUN_START).tasks;

describe('a copy from before the newest work', () => {
  const added = task('added', { created_at: 115 });
  const known = roadmapOf(done('a', 110, { progress: ['Did a'] }), added, running('b', 120), task('c'));

  it('gets back that work and the added tasks, and keeps what was typed', () => {
    const saved = roadmapOf(task('a', { progress: ['Mine'] }), task('new'), task('b', { model: 'big' }));
    expect(mended(saved, known)).toEqual([
      done('a', 110, { progress: ['Did a', 'Mine'] }),
      added,
      task('new'),
      running('b', 120, { model: 'big' }),
    ]);
  });

  it('keeps a parent that was typed', () => {
    const saved = roadmapOf(task('a'), task('b', { parent: 'a' }));
    expect(mended(saved, known).at(-1)).toEqual(running('b', 120, { parent: 'a' }));
  });

  it('is known by an attempt that has ended since', () => {
    const ended = roadmapOf(done('a', 110, { progress: ['Did a'] }));
    expect(mended(roadmapOf(running('a', 110)), ended)).toEqual(ended.tasks);
  });

  it.each<Partial<Task>>([{ description: 'Reworded' }, { status: 'cancelled' }, { status: 'completed' }])(
    'leaves a task that was given %j',
    (typed) => {
      const saved = roadmapOf(task('a'), task('b', typed));
      expect(mended(saved, known)).toEqual([known.tasks[0], added, task('b', typed)]);
    },
  );

  it('leaves out an added task whose need was deleted', () => {
    const needy = roadmapOf(done('a', 110), task('c'), { ...added, needs: ['c'] });
    expect(mended(roadmapOf(task('a')), needy)).toEqual([done('a', 110)]);
  });
});

describe('an edit of the newest copy', () => {
  const known = roadmapOf(done('old', 50), done('a', 110), running('b', 120), task('c', { created_at: 125 }));

  it.each<[string, Roadmap]>([
    ['a status set back', go.patchTask(known, 'a', { status: 'pending', completed_at: undefined })],
    ['an earlier task written afresh', roadmapOf(task('old'), task('a'), ...known.tasks.slice(2))],
    ['the newest task deleted', go.deleteTasks(known, ['c'])],
    ['another roadmap', roadmapOf(task('x'))],
  ])('stands: %s', (_what, saved) => {
    expect(withLostWrites(saved, known, RUN_START)).toBe(saved);
  });

  it('stands, whichever commands made it', () => {
    const commands = [
      go.resetTask,
      go.uncompleteTask,
      go.cancelTask,
      go.completeTask,
      go.failTask,
      (roadmap: Roadmap, id: string) => go.deleteTasks(roadmap, [id]),
      (roadmap: Roadmap, id: string) => go.supersedeTask(roadmap, id, 'Why'),
    ];
    const step = fc.tuple(fc.constantFrom(...commands), fc.constantFrom('old', 'a', 'b', 'c'));
    const property = fc.property(fc.array(step, { maxLength: 6 }), (steps) => {
      const saved = steps.reduce((roadmap, [command, id]) => {
        try {
          return command(roadmap, id);
        } catch {
          return roadmap;
        }
      }, known);
      expect(withLostWrites(saved, known, RUN_START)).toBe(saved);
    });
    fc.assert(property, { seed: 11, numRuns: 2000 });
  });
});

it('takes a copy from before the run as it is, if the run has done nothing', () => {
  const saved = roadmapOf(task('a'));
  expect(withLostWrites(saved, roadmapOf(done('a', 50)), RUN_START)).toBe(saved);
});
