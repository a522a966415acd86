import { readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { scratch } from '../../../../test/support/scratch.js';
import { prune } from './prune.js';

function stateAged(days, content = 'x') {
  const folder = scratch(Object.fromEntries(Object.keys(days).map((path) => [path, content])));
  for (const [path, age] of Object.entries(days)) {
    const time = Date.now() / 1000 - age * 86_400;
    utimesSync(join(folder, path), time, time);
  }
  return {
    folder,
    left: () => Object.keys(days).filter((path) => readdirSync(folder, { recursive: true }).includes(path)),
  };
}

describe('pruning', () => {
  it('removes old logs, and never a record, a brief or a roadmap', async () => {
    const kept = {
      'b-runner.log': 1,
      'a-brief.md': 40,
      'attempts/a/1.json': 40,
      'tasks.yml': 40,
      'runs/r/tasks.yml': 40,
    };
    const { folder, left } = stateAged({
      ...kept,
      'a-runner.log': 40,
      'attempts/a/1.jsonl': 40,
      'runs/r/a-runner.log': 40,
    });
    await prune(folder, { keep_days: 30, keep_mb: 100 });
    expect(left()).toEqual(Object.keys(kept));
  });

  it('removes the oldest logs past the size', async () => {
    const { folder, left } = stateAged(
      { 'a-runner.log': 3, 'b-runner.log': 2, 'c-runner.log': 1 },
      'x'.repeat(500_000),
    );
    await prune(folder, { keep_days: 30, keep_mb: 1 });
    expect(left()).toEqual(['b-runner.log', 'c-runner.log']);
  });
});
