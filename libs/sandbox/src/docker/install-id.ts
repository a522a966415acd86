import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { readText, writeDurably } from '@lemming/base/files.js';
import { withLock } from '@lemming/base/lock.js';

/** Tells this home from others on the same engine. A path would not do: workers in containers all have the same. */
export async function installId(folder: string): Promise<string> {
  const file = join(folder, 'install-id');
  const read = (): string | undefined => /^[0-9a-f]{10}$/.exec(readText(file)?.trim() ?? '')?.[0];
  const make = (): string => {
    const id = randomBytes(5).toString('hex');
    writeDurably(file, `${id}\n`);
    return id;
  };
  return read() ?? withLock(`${file}.lock`, () => read() ?? make());
}
