import fc from 'fast-check';
import { roadmapOf, task } from '../../../test/support/roadmaps.js';
import { findFault } from './faults.js';
import { isOpen, readyTasks, waves } from './graph.js';
import type { Roadmap } from './schema.js';
import { addTask, deleteTasks, findTask, patchTask, supersedeTask } from './transitions.js';

const ready = (roadmap: Roadmap, { failed = '', settling = '', keepGoing = false } = {}) =>
  readyTasks(roadmap, { failed: new Set(failed), settling: new Set(settling), keepGoing })
    .map(({ id }) => id)
    .join('');
const order = (roadmap: Roadmap) => roadmap.tasks.map(({ id }) => id).join('');

describe('which tasks are ready', () => {
  it('goes by order without needs, and by needs alone with them', () => {
    const roadmap = roadmapOf(
      task('a'),
      task('b'),
      task('c', { needs: [] }),
      task('d', { needs: ['a'] }),
      task('e'),
    );
    expect(ready(roadmap)).toBe('ac');
    expect(ready(patchTask(roadmap, 'a', { status: 'completed' }))).toBe('bcd');
    expect([...waves(roadmap).values()]).toEqual([1, 2, 1, 2, 3]);
  });

  it.each([
    ['completed', 'bc'],
    ['superseded', 'bc'],
    ['cancelled', 'b'],
    ['failed', 'b'],
    ['blocked', ''],
    ['in_progress', ''],
  ] as const)('after a task that is %s', (status, expected) => {
    expect(ready(roadmapOf(task('a', { status }), task('b'), task('c', { needs: ['a'] })))).toBe(expected);
  });

  it("holds back for this run's failure, unless it keeps going past it and all that need it", () => {
    const roadmap = roadmapOf(
      task('a', { status: 'failed' }),
      task('b', { needs: ['a'] }),
      task('c', { needs: ['b'] }),
      task('d'),
    );
    expect(ready(roadmap, { failed: 'a' })).toBe('');
    expect(ready(roadmap, { failed: 'a', keepGoing: true })).toBe('d');
    expect(ready(roadmap, { failed: 'a', keepGoing: true, settling: 'a' })).toBe('');
  });

  it('waits for the roadmap hook of a task that has landed', () => {
    const roadmap = roadmapOf(
      task('a', { status: 'completed' }),
      task('b', { needs: ['a'] }),
      task('c'),
      task('d', { needs: [] }),
    );
    expect(ready(roadmap, { settling: 'a' })).toBe('d');
  });

  it('takes a chain as long as the largest roadmap', () => {
    const chain = Array.from({ length: 50_000 }, (_, at) =>
      task(`t${at}`, { needs: at < 49_999 ? [`t${at + 1}`] : [] }),
    );
    expect(findFault(chain)).toBeUndefined();
    expect(waves({ ...roadmapOf(), tasks: chain }).get('t0')).toBe(50_000);
  });
});

describe('cycles', () => {
  it('counts the implicit order, but not finished tasks', () => {
    expect(findFault([task('a', { needs: ['b'] }), task('b')])?.message).toMatch(
      /"a" → "b" → "a".*without needs/,
    );
    expect(findFault([task('a', { needs: ['b'] }), task('b', { needs: [] })])).toBeUndefined();
    expect(findFault([task('a', { needs: ['b'], status: 'completed' }), task('b')])).toBeUndefined();
  });
});

describe('rewriting needs', () => {
  const failed = roadmapOf(task('a', { status: 'failed', needs: [] }), task('x', { needs: ['a'] }));
  const part = (id: string) => ({ id, description: id, parent: 'a' });

  it('hands what a deleted task waited for to those that needed it', () => {
    const roadmap = roadmapOf(task('a'), task('b'), task('c', { needs: ['b'] }), task('d', { needs: ['c'] }));
    expect(findTask(deleteTasks(roadmap, ['c']), 'd').needs).toEqual(['b']);
    expect(findTask(deleteTasks(roadmap, ['b', 'c']), 'd').needs).toEqual(['a']);
  });

  it('waits for replacements, whether they are added before or after the superseding', () => {
    const before = supersedeTask(addTask(addTask(failed, part('p')), part('q')), 'a', 'Split');
    const after = addTask(addTask(supersedeTask(failed, 'a', 'Split'), part('p')), part('q'));
    for (const roadmap of [before, after]) {
      expect(findTask(roadmap, 'x').needs).toEqual(['p', 'q']);
      expect(order(roadmap)).toBe('apqx');
      expect(ready(roadmap)).toBe('p');
    }
  });

  it('waits for the replacements of a task that was superseded by hand', () => {
    const roadmap = roadmapOf(
      task('a', { status: 'superseded' }),
      task('p', { parent: 'a' }),
      task('x', { needs: ['a'] }),
    );
    expect(ready(roadmap)).toBe('p');
    expect(ready(patchTask(roadmap, 'p', { status: 'completed' }))).toBe('x');
  });

  it('leaves a roadmap that can be finished, after any deleting, superseding and replacing', () => {
    const needs = fc.option(fc.array(fc.nat(7), { maxLength: 3 }), { nil: undefined });
    const step = fc.tuple(fc.constantFrom('delete', 'supersede', 'replace'), fc.nat());
    fc.assert(
      fc.property(
        fc.array(needs, { minLength: 8, maxLength: 8 }),
        fc.array(step, { maxLength: 7 }),
        (shape, steps) => {
          let roadmap = roadmapOf(
            ...shape.map((each, at) =>
              task(`t${at}`, { needs: each?.filter((need) => need < at).map((need) => `t${need}`) }),
            ),
          );
          for (const [count, [kind, pick]] of steps.entries()) {
            const id = roadmap.tasks[pick % roadmap.tasks.length]?.id ?? '';
            if (kind === 'delete') roadmap = deleteTasks(roadmap, [id]);
            else if (kind === 'supersede') roadmap = supersedeTask(roadmap, id, 'Replaced');
            else roadmap = addTask(roadmap, { id: `r${count}`, description: 'Part', parent: id });
          }
          const facts = { failed: new Set<string>(), settling: new Set<string>(), keepGoing: false };
          for (let [next] = readyTasks(roadmap, facts); next; [next] = readyTasks(roadmap, facts)) {
            roadmap = patchTask(roadmap, next.id, { status: 'completed' });
          }
          expect(roadmap.tasks.filter(isOpen)).toEqual([]);
        },
      ),
      { seed: 1, numRuns: 1000 },
    );
  });
});
