import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { hasCode, messageOf, Refusal } from '@lemming/base/refusal.js';
import { openBundle, unpack } from '../git/bundle.js';
import { isHash } from '../git/commit.js';
import type { Store } from './store.js';

const MAX_BUNDLE_BYTES = 512 * 2 ** 20;
const MAX_OBJECTS = 500_000;

/** Takes in a bundle that an agent may have forged. Nothing of it enters the store unless all of it is sound. */
export async function receive(
  store: Store,
  commit: string,
  stream: Readable,
  maxBytes = MAX_BUNDLE_BYTES,
): Promise<void> {
  const objects = join(store.gitDir, 'objects');
  // `git gc` removes a folder of this name that a crash has left.
  const quarantine = mkdtempSync(join(objects, 'tmp_objdir-'));
  try {
    if (!isHash(commit)) throw new Refusal('invalid', 'The work does not name a commit.');
    const bundle = await openBundle(stream, maxBytes);
    if (bundle.objects > MAX_OBJECTS) {
      throw new Refusal('too-large', 'The work has too many files. List generated ones in .gitignore.');
    }
    const env = {
      GIT_OBJECT_DIRECTORY: quarantine,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(objects),
      // A few bytes of a pack can ask for any amount of memory.
      GIT_ALLOC_LIMIT: '256m',
    };
    await unpack(store.git.with({ env }), bundle, ['--strict']).catch((cause: unknown) => {
      if (!hasCode(cause, 'EGIT')) throw cause;
      throw new Refusal('invalid', `The work did not pass git's object checks (${messageOf(cause)}).`, {
        cause,
      });
    });
    admit(quarantine, objects);
  } finally {
    stream.destroy();
    rmSync(quarantine, { recursive: true, force: true });
  }
  if ((await store.objects.info(commit))?.type !== 'commit') {
    throw new Refusal('invalid', 'The work does not hold the commit that it names.');
  }
}

function admit(quarantine: string, objects: string): void {
  for (const folder of readdirSync(quarantine).filter((name) => /^([0-9a-f]{2}|pack)$/.test(name))) {
    mkdirSync(join(objects, folder), { recursive: true });
    // A pack counts from when its index is there, so that goes last.
    for (const name of readdirSync(join(quarantine, folder)).sort().reverse()) {
      renameSync(join(quarantine, folder, name), join(objects, folder, name));
    }
  }
}
