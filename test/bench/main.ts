// `npm run bench [-- SECTION...]` prints a Markdown table. docs/performance.md gives the method.
import { execFileSync } from 'node:child_process';
import { cpus } from 'node:os';
import { cliLatency, inContainerLatency, promptBytes } from './cli.js';
import { composeLoad, composeTakeover, composeTasks } from './compose.js';
import { dashboardSpeed } from './dashboard.js';
import { ROOT, type Row } from './measure.js';
import { scheduling } from './scheduling.js';
import { eventLatency, idleCost, manyViewers, memoryGrowth, restLatency } from './server.js';
import { dockerTasks, hostTasks, largeRepository } from './tasks.js';

const SECTIONS: Record<string, () => Row[] | Promise<Row[]>> = {
  cli: cliLatency,
  container: inContainerLatency,
  host: hostTasks,
  docker: dockerTasks,
  compose: composeTasks,
  load: composeLoad,
  takeover: composeTakeover,
  prompts: promptBytes,
  repository: largeRepository,
  scheduling,
  rest: restLatency,
  events: eventLatency,
  viewers: manyViewers,
  idle: idleCost,
  growth: memoryGrowth,
  dashboard: dashboardSpeed,
};

const wanted = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS);
const figure = (value: number, unit: string) =>
  `${Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3))} ${unit}`;

execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: ROOT, stdio: 'inherit' });
console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.version}\n`);
console.log('| Work | Ours | Beside | Theirs ÷ ours |\n| --- | --- | --- | --- |');
for (const name of wanted) {
  try {
    const section = SECTIONS[name];
    if (!section)
      throw new Error(`There is no such section. Choose from: ${Object.keys(SECTIONS).join(', ')}.`);
    for (const { work, value, unit, peer } of await section()) {
      const beside = peer
        ? `${peer.name}: ${figure(peer.value, unit)} | ${(peer.value / value).toFixed(2)}`
        : ' | ';
      console.log(`| ${work} | ${figure(value, unit)} | ${beside} |`);
    }
  } catch (error) {
    console.error(`"${name}" was not measured. ${String(error).slice(0, 2000)}`);
    process.exitCode = 1;
  }
}
