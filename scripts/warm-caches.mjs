// Runs the commands that agents and scripts call most, so that their code caches ship with the build and an
// install that cannot write is as quick as any. Other parts get their cache at first use.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const COMMANDS = [['add', 'Two'], ['progress', 'one', 'A note'], ['complete', 'one'], ['status']];

export function warmCaches(program) {
  const cwd = mkdtempSync(join(tmpdir(), 'lemming-build-'));
  try {
    writeFileSync(join(cwd, 'tasks.yml'), 'tasks:\n  - id: one\n    description: One\n');
    const env = { LEMMING_HOME: join(cwd, 'home'), LEMMING_GROW_CACHE: '1' };
    for (const args of COMMANDS) {
      const { status, stderr } = spawnSync(process.execPath, [program, ...args], {
        cwd,
        env,
        encoding: 'utf8',
      });
      if (status !== 0) console.warn(`The code cache stays cold for \`lemming ${args[0]}\`: ${stderr}`);
    }
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
