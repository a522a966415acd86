import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import type { Contents } from './bundle.js';
import type { ObjectReader } from './object-reader.js';
import { diffTrees, MODE } from './tree-diff.js';

const MAX_COMMITS = 4;
/** Some 50 paths. */
const MAX_LISTING = 8000;
const MAX_BYTES = 2 ** 20;
const TYPES = { commit: 1, tree: 2, blob: 3 } as const;

/**
 * The pack for a small step from what the receiver has, or undefined for any other. Most steps are small, and
 * `git pack-objects` would cost a process and a walk through every folder of the repository.
 */
export async function smallPack(
  objects: ObjectReader,
  { commits, prerequisites: [known] }: Contents,
): Promise<Buffer | undefined> {
  if (!known || commits.length > MAX_COMMITS) return undefined;
  const from = (await objects.commit(known)).tree;
  const wanted = new Map<string, keyof typeof TYPES>();
  for (const commit of commits) {
    const diff = await diffTrees(objects, from, (await objects.commit(commit)).tree, MAX_LISTING);
    if (!diff) return undefined;
    wanted.set(commit, 'commit');
    for (const tree of diff.trees) wanted.set(tree, 'tree');
    for (const { after } of diff.entries)
      if (after && after.mode !== MODE.submodule) wanted.set(after.hash, 'blob');
  }

  const head = Buffer.from('PACK\0\0\0\x02\0\0\0\0', 'latin1');
  head.writeUInt32BE(wanted.size, 8);
  const parts: Buffer[] = [head];
  let room = MAX_BYTES;
  for (const [hash, type] of wanted) {
    room -= (await objects.info(hash))?.size ?? Infinity;
    const content = room < 0 ? undefined : await objects.read(hash, type, MAX_BYTES);
    if (!content) return undefined;
    parts.push(objectHead(TYPES[type], content.length), deflateSync(content, { level: 1 }));
  }
  const body = Buffer.concat(parts);
  return Buffer.concat([body, createHash('sha1').update(body).digest()]);
}

/** The type and four bits of the size, then seven bits a byte. A byte's top bit says that another follows. */
function objectHead(type: number, size: number): Buffer {
  const bytes = [(type << 4) | (size & 0x0f)];
  for (let rest = size >> 4; rest > 0; rest >>= 7) bytes.push(rest & 0x7f);
  return Buffer.from(bytes.map((byte, at) => (at < bytes.length - 1 ? byte | 0x80 : byte)));
}
