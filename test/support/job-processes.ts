import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { readdirSync, readFileSync } from 'node:fs';
import { quietly } from '@lemming/sandbox/settle.js';

/** A `sleep` command that no other test runs, and a count of its processes. A local engine's are in the list too. */
export function uniqueSleep() {
  const command = `sleep 600.${randomInt(1e9)}`;
  return { command, running: () => commandLines().filter((line) => line.trim() === command).length };
}

/** A small Linux has no `ps`, and macOS has no /proc. */
function commandLines() {
  if (process.platform !== 'linux')
    return execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' }).split('\n');
  return readdirSync('/proc').flatMap(
    (pid) => quietly(() => readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ')) ?? [],
  );
}

/** A shell line that starts `command` in a session of its own, from a parent that then exits. */
export function detached(command: string) {
  const start = `child_process.spawn("sh", ["-c", "exec ${command}"], { detached: true, stdio: "inherit" }).unref()`;
  return `node -e '${start}'`;
}
