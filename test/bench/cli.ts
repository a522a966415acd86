import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { AGENT, cleanEnv, folderWith, interleaved, median, type Row, timed } from './measure.js';
import { installLemmingCli } from './peers.js';
import { ours, type Side, theirs } from './sides.js';

export async function cliLatency(): Promise<Row[]> {
  const peer = installLemmingCli();
  const bare = { cwd: folderWith(), env: cleanEnv() };
  const rows: Row[] = [
    {
      work: 'Bare Node',
      unit: 'ms',
      value: (await interleaved(15, { node: () => timed([process.execPath, '-e', '0'], bare) })).node,
    },
  ];
  for (const tasks of [10, 1000, 10_000]) {
    const counts = { finished: tasks - 3, pending: 3 };
    const we = ours('none').give(counts);
    const they = peer && tasks <= 1000 ? theirs(peer).give(counts) : undefined;
    for (const args of [['status'], ['progress', 'task0x', 'A note']]) {
      const times = await interleaved(tasks === 10 ? 21 : 9, {
        we: () => we.time(...args),
        they: () => they?.time(...args) ?? NaN,
      });
      rows.push({
        work: `\`${args[0]}\`, ${tasks} tasks`,
        unit: 'ms',
        value: times.we,
        peer: peer && they && { name: peer.name, value: times.they },
      });
    }
  }
  return rows;
}

/** The agent times its own calls, in turn with a bare Node, and lands the figures as a file. */
const TIMING_AGENT = `#!/bin/sh
rm -f times
for round in $(seq 15); do
  a=$(date +%s%N); node -e 0; b=$(date +%s%N); lemming progress "$LEMMING_PARENT_TASK_ID" "A note"; c=$(date +%s%N)
  echo "$((b - a)) $((c - b))" >> times
done
lemming complete "$LEMMING_PARENT_TASK_ID"
`;

export function inContainerLatency(): Row[] {
  return [10, 1000, 10_000].map((tasks) => {
    const side = ours('docker', { agent: TIMING_AGENT }).give({ finished: tasks - 1, pending: 1 });
    side.time('run');
    const lines = readFileSync(join(side.cwd, 'times'), 'utf8').trim().split('\n');
    const column = (index: number) => median(lines.map((line) => Number(line.split(' ')[index]) / 1e6));
    return {
      work: `\`progress\` in the container, ${tasks} tasks`,
      unit: 'ms',
      value: column(1),
      peer: { name: 'bare Node there', value: column(0) },
    };
  });
}

export function promptBytes(): Row[] {
  const peer = installLemmingCli();
  const bytes = (make: (options: { agent: string; hooks: boolean }) => Side, hooks: boolean) => {
    const sizes = join(folderWith(), 'sizes');
    const agent = `${AGENT}if [ "$LEMMING_PROMPT_FILE" ]; then cat "$LEMMING_PROMPT_FILE"; else printf %s "$*"; fi | wc -c >> ${sizes}\nexit 0\n`;
    make({ agent, hooks }).give({ finished: 1000, pending: 1 }).time('run');
    return (
      readFileSync(sizes, 'utf8')
        .trim()
        .split('\n')
        .reduce((sum, size) => sum + Number(size), 0) / 1000
    );
  };
  return [false, true].map((hooks) => ({
    work: `Prompt bytes behind 1000 finished tasks${hooks ? ', with the default hooks' : ''}`,
    unit: 'KB',
    value: bytes((options) => ours('none', options), hooks),
    peer: peer && { name: peer.name, value: bytes((options) => theirs(peer, options), hooks) },
  }));
}
