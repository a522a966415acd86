// `npm run chaos -- [--form none|docker|compose]... [--kills N] [--seed N] [--untimed]`
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { ROOT } from '../bench/measure.js';
import { seeded } from '../support/seeded.js';
import { until } from '../support/until.js';
import { composed, embedded } from './forms.js';
import { witnessedProject } from './witness.js';

/** More than can be finished between two kills, so that every kill falls on a busy run. */
const BACKLOG = 8;

const { values } = parseArgs({
  options: {
    form: { type: 'string', multiple: true, default: ['none', 'docker', 'compose'] },
    kills: { type: 'string', default: '70' },
    seed: { type: 'string', default: `${Date.now() % 100_000}` },
    /** For a loaded machine: the time to recover is printed, and not judged. */
    untimed: { type: 'boolean', default: false },
    built: { type: 'boolean', default: false },
  },
});

const PATIENCE_MS = values.untimed ? 600_000 : 120_000;

async function wreak(name: string) {
  const random = seeded(Number(values.seed));
  const project = witnessedProject();
  const form = name === 'compose' ? await composed(project) : embedded(project, name);
  const faults: string[] = [];
  const counts: Record<string, number> = {};
  let slowest = 0;
  const topUp = async () => {
    for (let open = project.open(); open < BACKLOG; open++) await form.add('Write three files');
  };
  try {
    await topUp();
    await until(() => project.starts() > 0, 900_000);
    for (let kill = 1; kill <= Number(values.kills); kill++) {
      const victims = Object.entries(form.victims);
      const [part = '', victim] = victims[Math.floor(random() * victims.length)] ?? [];
      counts[part] = (counts[part] ?? 0) + 1;
      await sleep(random() * 1500);
      await victim?.kill(random);
      // Half of the restarts come at once, to meet whatever is left of the last life.
      if (random() < 0.5 && victim?.takesAgentsAlong) {
        await until(() => !project.agentsRunning(), values.untimed ? 60_000 : 15_000).catch(() =>
          faults.push(`An agent outlived kill ${kill} (${part})`),
        );
      }
      const [starts, began] = [project.starts(), performance.now()];
      await victim?.revive?.();
      await until(() => project.starts() > starts, PATIENCE_MS).catch(() => {
        throw new Error(`Nothing ran after kill ${kill} (${part})`);
      });
      slowest = Math.max(slowest, (performance.now() - began) / 1000);
      await topUp();
    }
    await until(() => project.open() === 0, PATIENCE_MS);
  } catch (error) {
    faults.push(String(error));
  } finally {
    await form.close();
  }
  if (slowest > form.promise && !values.untimed)
    faults.push(`Work took more than ${form.promise} s to go on`);
  const { tasks, violations } = project.verdict();
  const all = [...faults, ...violations];
  const kills = Object.entries(counts).map(([part, count]) => `${part}: ${count}`);
  console.log(
    `${name}, seed ${values.seed}: ${Object.values(counts).reduce((sum, count) => sum + count, 0)} kills (${kills.join('; ')}), ${tasks} tasks, at work again within ${slowest.toFixed(1)} s, ${all.length} violations`,
  );
  for (const violation of all) console.log(`  ${violation}`);
  if (all.length > 0) process.exitCode = 1;
}

if (!values.built) execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: ROOT, stdio: 'inherit' });
for (const name of values.form) await wreak(name);
