import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Row } from './measure.js';
import { ours } from './sides.js';
import { seeded } from '../support/seeded.js';

const SLOTS = 4;
const TASKS = 16;

interface Node {
  seconds: number;
  needs: number[];
}

const SLEEPER =
  '#!/bin/sh\nsleep "$1"\ndate +%N > "$LEMMING_PARENT_TASK_ID.txt"\nlemming complete "$LEMMING_PARENT_TASK_ID"\n';

/** A list scheduler with no overhead: whenever a slot is free, the first task that is ready takes it. */
function listSchedule(graph: Node[]) {
  const ends = new Map<number, number>();
  for (let time = 0; ; time = Math.min(...[...ends.values()].filter((end) => end > time))) {
    for (const [index, { seconds, needs }] of graph.entries()) {
      const busy = [...ends.values()].filter((end) => end > time).length;
      if (busy < SLOTS && !ends.has(index) && needs.every((need) => (ends.get(need) ?? Infinity) <= time))
        ends.set(index, time + seconds);
    }
    if (ends.size === graph.length) return Math.max(...ends.values());
  }
}

function waveSchedule(graph: Node[]) {
  const waves: number[] = [];
  for (const { needs } of graph) waves.push(Math.max(0, ...needs.map((need) => (waves[need] ?? 0) + 1)));
  const alone = (wave: number) =>
    graph.filter((_, index) => waves[index] === wave).map(({ seconds }) => ({ seconds, needs: [] }));
  return [...new Set(waves)].reduce((sum, wave) => sum + listSchedule(alone(wave)), 0);
}

export function scheduling(): Row[] {
  return [1, 2, 3].flatMap((seed) => {
    const random = seeded(seed);
    const graph = Array.from({ length: TASKS }, (_, index) => ({
      seconds: Number((1 + 8 * random() ** 2).toFixed(1)),
      needs: Array.from({ length: index }, (_unused, earlier) => earlier).filter(() => random() < 0.15),
    }));
    const side = ours('none', { agent: SLEEPER });
    const tasks = graph.map(({ seconds, needs }, index) => ({
      id: `t${index}`,
      description: `Sleep ${index}`,
      runner: `./agent.sh ${seconds}`,
      needs: needs.map((need) => `t${need}`),
    }));
    writeFileSync(
      join(side.cwd, 'tasks.yml'),
      JSON.stringify({ tasks, config: { hooks: [], check: 'off' } }, undefined, 2),
    );
    const value = side.time('run', '--parallel', `${SLOTS}`) / 1000;
    return [
      {
        work: `Random graph ${seed}: ${TASKS} sleeping agents, ${SLOTS} slots`,
        unit: 's',
        value,
        peer: { name: 'ideal list scheduler', value: listSchedule(graph) },
      },
      {
        work: 'The same',
        unit: 's',
        value,
        peer: { name: 'ideal wave barriers', value: waveSchedule(graph) },
      },
    ];
  });
}
