import { existsSync } from 'node:fs';
import { Refusal } from '@lemming/base/refusal.js';
import type { Cli } from '../cli.js';
import { harmless, print, printJson, useStreams } from '../output.js';
import type { OperatorFlags } from '../services.js';
import type { Call } from '../session.js';
import { chooseSandbox } from '../setup/choose-sandbox.js';
import { openDisplay } from './display.js';
import type { Result, Work } from './request.js';
import { workHere } from './here.js';
import { interruptible } from './interrupt.js';
import { finishedLine, sideRunLines, summaryLines, unfinishedLines } from './lines.js';
import { workOnServer } from './on-server.js';

type Wanted = Exclude<Work, { kind: 'resume' }> | { readonly kind: 'resume'; readonly id?: string };

/** Carries out `run`, `exec` or `auto`, here or on the server, shows it, and sets the exit code. */
export async function work(
  cli: Pick<Cli, 'session' | 'globals'>,
  wanted: Wanted,
  flags: OperatorFlags & { readonly json?: boolean },
): Promise<void> {
  useStreams();
  const { call, project } = await cli.session();
  if (wanted.kind === 'loop' && project && cli.globals().tasksFile && !existsSync(project.tasksFile))
    throw new Refusal(
      'not-found',
      `There is no roadmap ${project.tasksFile}. Check the path after --tasks-file.`,
    );
  const request =
    wanted.kind === 'resume' ? { ...wanted, id: wanted.id ?? (await onlyUnfinished(call)) } : wanted;
  const operator = project && (await chooseSandbox(flags));
  // For `exec`, the result is the agent's closing message alone.
  const stream = flags.json || request.kind === 'exec' ? process.stderr : process.stdout;
  const display = await openDisplay(stream, cli.globals().verbose);
  const { observe } = display;

  const result: Result = await interruptible((signal) =>
    project && operator
      ? workHere(request, { project, operator, flags, observe, signal })
      : workOnServer(request, { call, flags, observe, signal }),
  ).finally(() => display.close());

  const { summary, message } = result;
  const lines = [...(summary ? summaryLines(summary) : []), ...(await closingLines(result, call))];
  if (lines.length > 0) stream.write(`${harmless(lines.join('\n'))}\n`);
  if (flags.json)
    printJson({
      ...result,
      summary: undefined,
      loop: summary?.run,
      tasks: summary?.tasks ?? [],
      left: summary?.left,
    });
  else if (message) print(message.trimEnd());
  process.exitCode = result.ok ? 0 : 1;
}

/** An `exec` or `auto` run has lines of its own, since its loop is only one of its phases. */
async function closingLines({ run, summary }: Result, call: Call): Promise<string[]> {
  if (run) return sideRunLines(run);
  if (summary?.run.end !== 'finished') return summary ? unfinishedLines(summary) : [];
  return [finishedLine((await call('getRoadmap', { tasks: 'none' })).counts)];
}

async function onlyUnfinished(call: Call): Promise<string> {
  const { items } = await call('listRuns', { kind: 'auto', limit: 1000 });
  const [id, ...others] = items.filter(({ phase }) => phase !== 'done').map((run) => run.id);
  if (!id) throw new Refusal('not-found', 'No auto run is unfinished. `lemming runs` lists them all.');
  if (others.length === 0) return id;
  throw new Refusal(
    'invalid',
    `Several runs are unfinished. Name one, such as ${[id, ...others.slice(0, 4)].join(', ')}.`,
  );
}
