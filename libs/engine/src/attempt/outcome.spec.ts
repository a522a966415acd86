import fc from 'fast-check';
import { configSchema } from '@lemming/roadmap/schema.js';
import { attemptRecordSchema, outcomeSchema } from '../state/attempt-record.js';
import { applyOutcome, isFailure, statusAfter } from './outcome.js';

const config = configSchema.parse({});

/** Takes one task through attempts that end as told, for as long as it is pending. */
function live(endings, retries = 3) {
  let roadmap = {
    context: '',
    config,
    tasks: [{ id: 't', description: 'T', status: 'pending', attempts: 0, progress: [] }],
  };
  const history = [];
  for (const [index, ending] of endings.entries()) {
    const [task] = roadmap.tasks;
    if (task.status !== 'pending') break;
    const number = task.attempts + 1;
    const begun = attemptRecordSchema.parse({
      version: 1,
      id: `a${index}`,
      task: 't',
      run: 'r',
      number,
      runner: 'x',
      credential: 'none',
      started_at: index,
      ended_at: index + 1,
      step: 'done',
      reason: 'Why.',
      moved: true,
      ...ending,
    });
    const record = { ...begun, ...statusAfter(begun, history, { retries, fallbacks: 0 }) };
    const running = {
      ...roadmap,
      tasks: [{ ...task, status: 'in_progress', attempts: number, attempt_id: record.id }],
    };
    roadmap = applyOutcome(running, record, history);
    history.push(record);
  }
  return { task: roadmap.tasks[0], roadmap, history };
}

const ended = (...outcomes) => outcomes.map((outcome) => ({ outcome }));

describe('what an ending does to its task', () => {
  it('keeps its promises over any series of endings', () => {
    const ending = fc.record({ outcome: fc.constantFrom(...outcomeSchema.options), moved: fc.boolean() });
    fc.assert(
      fc.property(
        fc.array(ending, { minLength: 1, maxLength: 30 }),
        fc.integer({ min: 1, max: 5 }),
        (endings, retries) => {
          const { task, history } = live(endings, retries);
          const counted = history.filter(
            ({ outcome }) => isFailure(outcome) || ['landed', 'gave-up'].includes(outcome),
          );
          expect(task.attempts).toBe(counted.length);
          expect(task.attempts).toBeLessThanOrEqual(task.status === 'pending' ? retries - 1 : retries);
          expect(task.status === 'completed').toBe(history.at(-1).outcome === 'landed');
          expect(task.attempt_id).toBeUndefined();
          expect(task.run_time).toBe(history.length);
        },
      ),
      { seed: 7 },
    );
  });

  it('stops early at the same failure with no change, and not while the agent gets somewhere', () => {
    const stuck = { outcome: 'check-failed', moved: false };
    expect(live([stuck, stuck], 5).task).toMatchObject({ status: 'failed', attempts: 2 });
    expect(live([stuck, { ...stuck, moved: true }], 5).task).toMatchObject({
      status: 'pending',
      attempts: 2,
    });
  });

  it('spends nothing on crashes, but calls a person to a crash loop', () => {
    expect(live(ended(...Array(9).fill('crashed'))).task).toMatchObject({ status: 'pending', attempts: 0 });
    expect(live(ended(...Array(10).fill('crashed'))).task).toMatchObject({ status: 'blocked', attempts: 0 });
  });

  it('blocks a task whose integrator fails, where an ordinary attempt is retried', () => {
    expect(live([{ outcome: 'conflict' }, { outcome: 'check-failed', integrates: true }]).task.status).toBe(
      'blocked',
    );
    expect(live(ended('conflict', 'check-failed')).task.status).toBe('pending');
  });

  it('ignores an attempt that no longer holds the task', () => {
    const { roadmap, history } = live(ended('no-result'));
    expect(applyOutcome(roadmap, history[0], history)).toBe(roadmap);
  });

  it('gives an unknown cost if that of any attempt is unknown', () => {
    const usage = { input: 10, output: 5, cached: 0 };
    const priced = { outcome: 'no-result', usage: { ...usage, cost: 0.25 }, known_cost: 0.25 };
    expect(live([priced, priced]).task).toMatchObject({ tokens: 30, cost: 0.5 });
    expect(live([priced, { outcome: 'landed', usage, unpriced: 1 }]).task).not.toHaveProperty('cost');
  });
});
