import { showModels, showPing } from '@lemming/agent/diagnosis.js';
import { show } from '../output.js';
import { interruptible } from '../run/interrupt.js';
import { operatorFrom } from '../services.js';

interface Flags {
  readonly model?: string;
  readonly json?: boolean;
}

export async function printModels(flags: Flags): Promise<void> {
  const { listModels } = await import('@lemming/agent/doctor.part.js');
  show(await listModels({ operator: operatorFrom({}), folder: process.cwd() }), flags, (list) => [
    showModels(list),
  ]);
}

export async function printPing(flags: Flags): Promise<void> {
  const { ping } = await import('@lemming/agent/doctor.part.js');
  const choice = { operator: operatorFrom({}), folder: process.cwd(), model: flags.model };
  const result = await interruptible((signal) => ping(choice, signal));
  show(result, flags, () => [showPing(result)]);
  process.exitCode = result.ok ? 0 : 1;
}
