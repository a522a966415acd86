import { createInterface } from 'node:readline/promises';
import { type Operator, settingsFile } from '@lemming/base/operator.js';
import { engineProblem } from '@lemming/sandbox/executor.js';
import { remark } from '../output.js';
import { type OperatorFlags, operatorFrom } from '../services.js';
import { hasSetting, saveSetting } from './settings-file.js';

/**
 * With no engine, a person at a terminal is asked once whether to go without. Anywhere else the choice stays
 * Docker, and the run's refusal names the flag.
 */
export async function chooseSandbox(flags: OperatorFlags): Promise<Operator> {
  const operator = operatorFrom(flags);
  if (!process.stdin.isTTY || !process.stderr.isTTY) return operator;
  if (flags.sandbox || operator.env.LEMMING_SANDBOX || hasSetting(operator.home, 'sandbox')) return operator;
  if (!(await engineProblem(operator))) return operator;

  remark('No Docker engine answers. Without one, agents run on this machine with all your permissions.');
  const answer = await ask('Run agents without a sandbox from now on? [y/N] ');
  if (answer === undefined) return operator;
  await saveSetting(operator.home, 'sandbox', () => (/^y(es)?$/i.test(answer.trim()) ? 'none' : 'docker'));
  remark(`Saved as "sandbox" in ${settingsFile(operator.home)}.`);
  return operatorFrom(flags);
}

/** Undefined after Ctrl-C or Ctrl-D, which are no answer. */
function ask(question: string): Promise<string | undefined> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise<string | undefined>((resolve) => {
    terminal.once('close', () => resolve(undefined));
    terminal.question(question).then(resolve, () => resolve(undefined));
  }).finally(() => terminal.close());
}
