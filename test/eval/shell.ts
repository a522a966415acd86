import { quote } from 'shlex';
import { type Exit, runShell } from '@lemming/agent/tools/shell.js';
import type { ToolContext } from '@lemming/agent/tools/tool.js';
import type { Operator } from '@lemming/base/operator.js';

const IMAGE = 'node:24-bookworm-slim';
const SECONDS = 60;

/** Runs what a model wrote: in a container with no network, unless the operator has chosen to have no sandbox. */
export function runUntrusted(command: string, context: ToolContext, { settings }: Operator): Promise<Exit> {
  if (settings.sandbox === 'none') return runShell(command, context, SECONDS);
  const words = [
    ...['docker', 'run', '--rm', '--network=none', '--cap-drop=ALL', '--pids-limit=256', '--memory=1g'],
    ...[`--user=${process.getuid?.()}`, `--volume=${context.folder}:/workspace`, '--workdir=/workspace'],
    ...[IMAGE, 'timeout', '--signal=KILL', `${SECONDS}`, 'bash', '-c', command],
  ];
  return runShell(words.map(quote).join(' '), context);
}
