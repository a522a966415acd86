import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';

/** Set in a sandbox's supervisor under `--sandbox none`. A process that detaches itself still inherits it. */
export const MARK_VARIABLE = 'LEMMING_SANDBOX_ID';

const MAX_ROUNDS = 50;

interface Process {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  readonly marked: boolean;
}

/** Signals the sandbox's processes, all but this one. Gives the number that it found. */
export function signalSandbox(id: string, signal: NodeJS.Signals): number {
  const found = membersOf(`${MARK_VARIABLE}=${id}`).filter((pid) => pid !== process.pid);
  return found.filter((pid) => {
    try {
      return process.kill(pid, signal);
    } catch {
      return false;
    }
  }).length;
}

/** Looks again until none is left, since a process may start another between the look and the kill. */
export function killSandbox(id: string): void {
  for (let round = 0; round < MAX_ROUNDS; round++) if (signalSandbox(id, 'SIGKILL') === 0) return;
}

/** Those with the mark, and those that cleared their environment but are in a member's family or group. */
function membersOf(mark: string): number[] {
  const processes = process.platform === 'linux' ? fromProc(mark) : fromPs(mark);
  const members = new Set(processes.filter(({ marked }) => marked).map(({ pid }) => pid));
  // A set's iteration also visits what is added meanwhile.
  for (const member of members) {
    for (const { pid, parent, group } of processes)
      if (parent === member || group === member) members.add(pid);
  }
  return [...members];
}

function fromProc(mark: string): Process[] {
  return readdirSync('/proc').flatMap((pid) => {
    if (!/^\d+$/.test(pid)) return [];
    try {
      const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
      // The name before these fields may hold spaces and brackets.
      const [state, parent, group] = stat.slice(stat.lastIndexOf(')') + 2).split(' ', 3);
      if (state === 'Z' || group === '0') return [];
      const marked = readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(mark);
      return { pid: Number(pid), parent: Number(parent), group: Number(group), marked };
    } catch {
      return []; // It has ended, or is another user's.
    }
  });
}

/** On macOS, `-E` puts each process's environment after its command. */
function fromPs(mark: string): Process[] {
  const options = { encoding: 'utf8', maxBuffer: 256 * 1024 * 1024, env: {} } as const;
  return execFileSync('/bin/ps', ['-xEww', '-o', 'pid=,ppid=,pgid=,state=,command='], options)
    .split('\n')
    .flatMap((line) => {
      const [pid, parent, group, state, ...words] = line.trim().split(/\s+/);
      if (!state || state.startsWith('Z') || words[0] === '/bin/ps') return [];
      return { pid: Number(pid), parent: Number(parent), group: Number(group), marked: words.includes(mark) };
    });
}
