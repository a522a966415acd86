import { setTimeout as sleep } from 'node:timers/promises';
import { cleanEnv, interleaved, repositoryWith, type Row, timed } from './measure.js';
import { installLemmingCli, installSandcastle } from './peers.js';
import { ours, type Side, theirs } from './sides.js';

const MANY = 10;
const label = (count: number) => (count === 1 ? 'One task' : `Each of ${count} tasks`);

/** The whole command, from its start to its exit, for each task. */
const perTask =
  (side: Side | undefined, pending: number, finished = 0) =>
  () =>
    side ? side.give({ finished, pending }).time('run') / pending : NaN;

export async function hostTasks(): Promise<Row[]> {
  const peer = installLemmingCli();
  const [we, they] = [ours('none'), peer && theirs(peer)];
  const beside = (value: number) => peer && { name: peer.name, value };
  const rows: Row[] = [];
  for (const count of [1, MANY]) {
    const times = await interleaved(count === 1 ? 9 : 3, {
      we: perTask(we, count),
      they: perTask(they, count),
    });
    rows.push({
      work: `${label(count)}, \`--sandbox none\``,
      unit: 'ms',
      value: times.we,
      peer: beside(times.they),
    });
  }
  const long = await interleaved(3, { we: perTask(we, 1, 1000), they: perTask(they, 1, 1000) });
  const flat = await interleaved(7, {
    empty: perTask(we, 1),
    1000: perTask(we, 1, 1000),
    10000: perTask(we, 1, 10_000),
  });
  return [
    ...rows,
    { work: 'One task behind 1000 finished ones', unit: 'ms', value: long.we, peer: beside(long.they) },
    {
      work: 'The same',
      unit: 'ms',
      value: flat[1000],
      peer: { name: 'ours, with no history', value: flat.empty },
    },
    {
      work: 'One task behind 10000 finished ones',
      unit: 'ms',
      value: flat[10000],
      peer: { name: 'ours, behind 1000', value: flat[1000] },
    },
  ];
}

/** Timers for Sandcastle in its two modes. The pause lets the engine finish removing the last side's containers. */
export function sandcastleSides(count: number) {
  const peer = installSandcastle();
  const place = { cwd: repositoryWith({ '.gitignore': '.sandcastle\n' }), env: cleanEnv() };
  const side = (mode: string) => async () =>
    peer ? (await sleep(500), timed([process.execPath, peer.script, `${count}`, mode], place) / count) : NaN;
  return {
    sides: { inPlace: side('head'), merging: side('merge-to-head') },
    best: (times: { inPlace: number; merging: number }) =>
      peer && { name: peer.name, value: Math.min(times.inPlace, times.merging) },
  };
}

export async function dockerTasks(): Promise<Row[]> {
  const we = ours('docker');
  const rows: Row[] = [];
  for (const count of [1, MANY]) {
    const { sides, best } = sandcastleSides(count);
    const times = await interleaved(count === 1 ? 7 : 3, {
      we: async () => (await sleep(500), perTask(we, count)()),
      ...sides,
    });
    rows.push({
      work: `${label(count)} in Docker, landed as a commit`,
      unit: 'ms',
      value: times.we,
      peer: best(times),
    });
  }
  return rows;
}

export async function largeRepository(): Promise<Row[]> {
  const files = Object.fromEntries(
    Array.from({ length: 50_000 }, (_, n) => [`src/${n % 500}/${n}.js`, `export const n = ${n};\n`]),
  );
  const [small, large] = [ours('docker'), ours('docker', { files })];
  const times = await interleaved(3, { small: perTask(small, 4), large: perTask(large, 4) });
  return [
    {
      work: 'Added to each task in Docker by 50000 files, after the first fill',
      unit: 'ms',
      value: times.large - times.small,
    },
  ];
}
