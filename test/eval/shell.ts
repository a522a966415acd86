import { quote } from 'shlex';
import { type Exit, runShell } from '@lemming/agent/tools/shell.js';
import type { ToolContext } from '@lemming/agent/tools/tool.js';
import type { Operator } from '@lemming/base/operator.js';

const IMAGE = 'node:24-bookworm-slim';
const LIMITS = '--network=none --cap-drop=ALL --pids-limit=256 --memory=1g';
const SECONDS = 60;

/** Runs what a model wrote: in a container with no network, unless the operator has chosen to have no sandbox. */
export function runUntrusted(command: string, context: ToolContext, { settings }: Operator): Promise<Exit> {
  if (settings.sandbox === 'none') return runShell(command, context, SECONDS);
  const place = `--user=${process.getuid?.()} --volume=${quote(context.folder)}:/workspace --workdir=/workspace`;
  const limited = `timeout --signal=KILL ${SECONDS} bash -c ${quote(command)}`;
  return runShell(`docker run --rm ${LIMITS} ${place} ${IMAGE} ${limited}`, context);
}
