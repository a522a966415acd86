import type { Output } from '@lemming/commands/catalog.js';
import { diagnose, type Finding } from '@lemming/commands/doctor/diagnose.js';
import type { Services } from '@lemming/engine/services.js';
import type { Cli } from '../cli.js';
import { print, printJson, remark } from '../output.js';
import { interruptible } from '../run/interrupt.js';
import { openServices, type OperatorFlags } from '../services.js';

type Flags = OperatorFlags & {
  readonly runner?: string;
  readonly offline?: boolean;
  readonly json?: boolean;
};

export async function runDoctor(cli: Cli, flags: Flags): Promise<void> {
  const { call, project } = await cli.session();
  const { runner, offline, json } = flags;
  const onFinding = ({ result, name, message }: Finding): void => {
    if (!json) print(`${result.padEnd(8)} ${name.padEnd(11)} ${message}`);
  };
  let diagnosis: Output<'runDoctor'>;
  if (project) {
    const observe: Services['observe'] = (event) => event.type === 'notice' && remark(event.text);
    const services = { ...(await openServices(flags)), observe };
    diagnosis = await interruptible((signal) =>
      diagnose({ services, project, runner, offline, signal, onFinding }),
    ).finally(() => services.executor.close());
  } else {
    diagnosis = await call('runDoctor', { project: cli.globals().project, runner, offline });
    diagnosis.findings.forEach(onFinding);
  }
  if (json) printJson(diagnosis);
  process.exitCode = diagnosis.ok ? 0 : 1;
}
