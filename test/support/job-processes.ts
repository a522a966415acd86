import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';

/** A `sleep` command that no other test runs, and a count of its processes. A local engine's are in the list too. */
export function uniqueSleep() {
  const command = `sleep 600.${randomInt(1e9)}`;
  const running = () =>
    execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.trim() === command).length;
  return { command, running };
}

/** A shell line that starts `command` in a session of its own, from a parent that then exits. */
export function detached(command: string) {
  const start = `child_process.spawn("sh", ["-c", "exec ${command}"], { detached: true, stdio: "inherit" }).unref()`;
  return `node -e '${start}'`;
}
