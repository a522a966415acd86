import fc from 'fast-check';
import { applyChange } from '@lemming/commands/live-change.js';
import { configSchema, type Roadmap, type Task } from '@lemming/roadmap/schema.js';
import { changeBetween, isEmpty } from './roadmap-change.js';

const task = (id: string, description = id): Task => ({
  id,
  description,
  status: 'pending',
  attempts: 0,
  progress: [],
});
const roadmap = (tasks: Task[], context = '', retries = 3): Roadmap => ({
  tasks,
  context,
  config: configSchema.parse({ retries }),
});

// Tasks come from one pool, so that two roadmaps share objects as two versions of a file do.
const pool = 'abcdefgh'.split('').flatMap((id) => [task(id), task(id), task(id, 'edited')]);
const roadmaps = fc
  .tuple(
    fc.uniqueArray(fc.constantFrom(...pool), { selector: ({ id }) => id }),
    fc.constantFrom('', 'x'),
    fc.constantFrom(1, 3),
  )
  .map((parts) => roadmap(...parts));

describe('the change between two roadmaps', () => {
  it('turns the one into the other, after a trip through JSON', () => {
    fc.assert(
      fc.property(fc.option(roadmaps, { nil: undefined }), roadmaps, (before, after) => {
        const change = JSON.parse(JSON.stringify(changeBetween(before, after)));
        expect(applyChange(before, change)).toEqual(after);
      }),
      { seed: 1, numRuns: 1000 },
    );
  });

  it('is empty for a copy', () => {
    fc.assert(
      fc.property(roadmaps, (one) => isEmpty(changeBetween(one, JSON.parse(JSON.stringify(one))))),
      { seed: 1 },
    );
  });

  it('names only what changed, however long the roadmap is', () => {
    const tasks = Array.from({ length: 5000 }, (_, index) => task(`t${index}`));
    const edited = task('t70', 'edited');

    expect(changeBetween(roadmap(tasks), roadmap([...tasks.with(70, edited), task('new')]))).toEqual({
      reset: false,
      tasks: [edited, task('new')],
      order: { at: 5000, remove: 0, insert: ['new'] },
    });
  });
});
