import { loadOperator, type Operator, passedEnv } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';
import { serveAttempt } from '@lemming/commands/dispatch.js';
import type { Services } from '@lemming/engine/services.js';
import { createExecutor } from '@lemming/sandbox/executor.js';
import { parse as parseEnv } from 'dotenv';
import { readUserFile } from './cli.js';

/** The operator's own flags: they grant power, so they are never stored with a run. */
export interface OperatorFlags {
  readonly sandbox?: string;
  readonly image?: string;
  readonly network?: string;
  readonly env?: readonly string[];
  readonly envFile?: readonly string[];
}

export function operatorFrom({ sandbox, image, network }: OperatorFlags): Operator {
  return loadOperator({ sandbox, image, network });
}

/** The one way in which the CLI hosts the engine. The caller closes `executor`. */
export async function openServices(flags: OperatorFlags, operator = operatorFrom(flags)): Promise<Services> {
  const env = { ...passedEnv(operator), ...namedEnv(flags, operator.env) };
  return { operator, env, executor: await createExecutor(operator), serve: serveAttempt(operator) };
}

/** The variables of `--env-file` and, over them, of `--env`. A bare name takes its value from `source`. */
export function namedEnv(
  { env = [], envFile = [] }: OperatorFlags,
  source: Operator['env'],
): Record<string, string> {
  const fromFiles = envFile.flatMap((file) => Object.entries(parseEnv(readUserFile(file))));
  const fromFlags = env.map((entry) => {
    const [name = '', ...rest] = entry.split('=');
    if (!/^[A-Za-z_]\w*$/.test(name))
      throw new Refusal('invalid', 'Give --env as NAME=VALUE, or as NAME alone.');
    const value = rest.length > 0 ? rest.join('=') : source[name];
    if (value === undefined) throw new Refusal('invalid', `${name} is not set. Give --env ${name}=VALUE.`);
    return [name, value] as const;
  });
  return Object.fromEntries([...fromFiles, ...fromFlags]);
}
