// `npm run eval -- [--half tuning|reported] [--arm harness|bare] [--model NAME] [--only TASK] [--steps N] [--tokens N] [--keep]`
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { connect } from '@lemming/agent/connect.js';
import { readText } from '@lemming/base/files.js';
import { loadOperator, settingsFile } from '@lemming/base/operator.js';
import { messageOf } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import { removeLeftovers } from '../support/engine.js';
import type { Arm, Trial } from './arm.js';
import { bareLoop } from './bare-loop.js';
import { harness } from './harness.js';
import { REPORTED } from './reported-tasks.js';
import { runUntrusted } from './shell.js';
import { type EvalTask, startingFiles, testScript } from './task.js';
import { TUNING } from './tuning-tasks.js';

const HALVES = { tuning: TUNING, reported: REPORTED };
const ARMS = { harness, bare: bareLoop };

const flagsSchema = z.object({
  half: z.enum(['tuning', 'reported']).optional(),
  arm: z.enum(['harness', 'bare']).optional(),
  model: z.string().optional(),
  only: z.string().optional(),
  steps: z.coerce.number().int().positive().default(24),
  tokens: z.coerce.number().int().positive().default(2048),
  keep: z.boolean().optional(),
});

function readFlags() {
  const options = Object.keys(flagsSchema.shape).map(
    (name) => [name, { type: name === 'keep' ? 'boolean' : 'string' }] as const,
  );
  return flagsSchema.parse(parseArgs({ options: Object.fromEntries(options) }).values);
}

async function attempt(task: EvalTask, arm: Arm, trial: Trial) {
  const { folder, operator } = trial;
  mkdirSync(folder);
  for (const [path, text] of Object.entries(startingFiles(task))) writeFileSync(join(folder, path), text);
  const started = now();
  const { saidDone, tokens } = await arm(trial);
  const seconds = now() - started;

  // The tests are given anew, since the agent may have edited its copy.
  const passes = async (cases: EvalTask['shown']): Promise<boolean> => {
    const context = { folder, limit: 1000, signal: new AbortController().signal };
    const command = `node - <<'END'\n${testScript(task, cases)}END`;
    return (await runUntrusted(command, context, operator)).code === 0;
  };
  const green = await passes(task.shown);
  const solved = green && (await passes(task.hidden));
  return { solved, falseDone: saidDone && !solved, doneWhileRed: saidDone && !green, tokens, seconds };
}

type Result = Awaited<ReturnType<typeof attempt>>;

function totalsRow(label: string, results: readonly Result[]): string {
  const sum = (key: keyof Result): number => results.reduce((total, each) => total + Number(each[key]), 0);
  const solved = `${sum('solved')} of ${results.length} (${Math.round((sum('solved') / results.length) * 100)}%)`;
  return `| ${[label, solved, sum('falseDone'), sum('doneWhileRed'), sum('tokens'), Math.round(sum('seconds'))].join(' | ')} |`;
}

async function main(): Promise<void> {
  const { half: onlyHalf, arm: onlyArm, only, keep, ...limits } = readFlags();
  const own = loadOperator();
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'lemming-eval-')));
  // The operator's settings in a home of its own, so that no memory or skill helps and nothing is left behind.
  const home = join(root, 'home');
  mkdirSync(home);
  writeFileSync(settingsFile(home), readText(settingsFile(own.home)) ?? '', { mode: 0o600 });
  const operator = { ...own, home };
  const results = new Map<string, Result[]>();
  try {
    const choice = { operator, folder: root, model: limits.model };
    const { server, ready } = await connect(choice, new AbortController().signal);
    console.log(
      `${ready.spec.id} on ${server.kind}, window ${ready.spec.window}, at most ${limits.steps} steps of ${limits.tokens} tokens\n`,
    );
    for (const [half, tasks] of Object.entries(HALVES).filter(([name]) => name === (onlyHalf ?? name))) {
      for (const task of tasks.filter(({ name }) => name === (only ?? name))) {
        for (const [name, arm] of Object.entries(ARMS).filter(([each]) => each === (onlyArm ?? each))) {
          const folder = join(root, `${task.name}-${name}`);
          const result = await attempt(task, arm, { ...limits, prompt: task.prompt, folder, operator });
          const label = `${half}, ${name}`;
          results.set(label, [...(results.get(label) ?? []), result]);
          const outcome = result.solved ? 'solved' : result.falseDone ? 'false "done"' : 'not solved';
          console.error(`${task.name}, ${name}: ${outcome}, ${result.tokens} tokens`);
        }
      }
    }
  } finally {
    if (own.settings.sandbox === 'docker') await removeLeftovers(home);
    if (keep) console.error(`Kept ${root}`);
    else rmSync(root, { recursive: true, force: true });
  }
  if (results.size === 0) throw new Error(`There is no task "${only}".`);
  console.log('| Tasks, loop | Solved | False "done" | Of those, with the check red | Tokens | Seconds |');
  console.log(`|${' --- |'.repeat(6)}`);
  for (const [label, each] of results) console.log(totalsRow(label, each));
}

try {
  await main();
} catch (error) {
  console.error(error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error));
  process.exitCode = 1;
}
