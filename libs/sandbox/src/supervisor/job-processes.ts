import { readFileSync, writeFileSync } from 'node:fs';
import { killSandbox, MARK_VARIABLE } from '../host/processes.js';
import { quietly } from '../settle.js';

/** Every process of the sandbox but the supervisor. */
export interface JobProcesses {
  adopt(pid: number): void;
  kill(): void;
  /** How many of them the kernel has killed for want of memory. */
  memoryKills(): number;
}

export function hostProcesses(): JobProcesses {
  const id = process.env[MARK_VARIABLE];
  if (!id) throw new Error(`${MARK_VARIABLE} is not set.`);
  let mayRun = false;
  return {
    adopt: () => void (mayRun = true),
    kill() {
      if (mayRun) killSandbox(id);
      mayRun = false;
    },
    memoryKills: () => 0,
  };
}

export function containerProcesses(): JobProcesses {
  // Outside a container, the kill below would end all of the user's processes.
  if (process.ppid !== 1 || process.env.LEMMING_IN_CONTAINER !== '1')
    throw new Error('This is not a sandbox.');
  return {
    // When memory runs out, the kernel then picks the program and leaves the supervisor to save its work.
    adopt: (pid) => quietly(() => writeFileSync(`/proc/${pid}/oom_score_adj`, '1000')),
    // One step for all but init and the caller, so no process can fork its way out.
    kill: () => void quietly(() => process.kill(-1, 'SIGKILL')),
    memoryKills() {
      const counters = ['/sys/fs/cgroup/memory.events', '/sys/fs/cgroup/memory/memory.oom_control']
        .map((file) => quietly(() => readFileSync(file, 'utf8')))
        .join('');
      return Number(/^oom_kill (\d+)/m.exec(counters)?.[1] ?? 0);
    },
  };
}
