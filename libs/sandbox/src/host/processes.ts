import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { quietly } from '../settle.js';

/** Set in a sandbox's supervisor under `--sandbox none`. A process that detaches itself still inherits it. */
export const MARK_VARIABLE = 'LEMMING_SANDBOX_ID';

const MAX_ROUNDS = 50;

interface Process {
  readonly pid: number;
  readonly parent: number;
  readonly group: number;
  readonly marked: boolean;
}

/** Kills a sandbox's processes, all but this one. It looks again, since one may fork between the look and the kill. */
export function killSandbox(id: string): void {
  for (let round = 0; round < MAX_ROUNDS; round++) {
    const others = membersOf(id).filter((pid) => pid !== process.pid);
    if (others.filter((pid) => quietly(() => process.kill(pid, 'SIGKILL'))).length === 0) return;
  }
}

/** Those with the mark, and those that cleared their environment but are in a member's family or group. */
function membersOf(id: string): number[] {
  const mark = `${MARK_VARIABLE}=${id}`;
  // A supervisor need not look at processes that are older than itself.
  const since = (): number => (process.env[MARK_VARIABLE] === id ? statOf('self').started : 0);
  const processes = process.platform === 'linux' ? fromProc(mark, since()) : fromPs(mark);
  const members = new Set(processes.filter(({ marked }) => marked).map(({ pid }) => pid));
  // A set's iteration also visits what is added meanwhile.
  for (const member of members) {
    for (const { pid, parent, group } of processes)
      if (parent === member || group === member) members.add(pid);
  }
  return [...members];
}

function fromProc(mark: string, since: number): Process[] {
  const read = (pid: string): Process | undefined => {
    const { state, parent, group, started } = statOf(pid);
    if (state === 'Z' || started < since) return undefined;
    const marked = quietly(() => readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(mark));
    return { pid: Number(pid), parent, group, marked: marked ?? false };
  };
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => quietly(() => read(pid)) ?? []);
}

function statOf(pid: string): { state?: string; parent: number; group: number; started: number } {
  const stat = readFileSync(`/proc/${pid}/stat`, 'utf8');
  // The name before these fields may hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
  return {
    state: fields[0],
    parent: Number(fields[1]),
    group: Number(fields[2]),
    started: Number(fields[19]),
  };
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
