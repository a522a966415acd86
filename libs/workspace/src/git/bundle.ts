import { Readable } from 'node:stream';
import { Refusal } from '@lemming/base/refusal.js';
import type { Git } from './git.js';

/** What a bundle carries. Its header says so in git's own format, as prerequisites and refs. */
export interface Contents {
  /** The wanted commit first, then as much of its history as is sent. */
  readonly commits: readonly string[];
  /** Those of `commits` whose parents the receiver will not have. */
  readonly shallow: readonly string[];
  /** Commits that the receiver has. What their trees hold is left out. */
  readonly prerequisites: readonly string[];
  /** Paths that a checkout must not show. */
  readonly hidden?: readonly string[];
}

export interface OpenBundle extends Required<Contents> {
  readonly objects: number;
  readonly pack: Readable;
}

const SIGNATURE = '# v2 git bundle';
const MAX_HEADER = 64 * 1024;
const PACK_HEADER = 12;
/** Git's own threshold: fewer objects are kept loose, so that small changes do not pile up as packs. */
const UNPACK_LIMIT = 100;

export function packOf(git: Git, contents: Contents, head?: string): Readable {
  // Marking each commit shallow keeps git from walking any history but the commits that are named.
  const revisions = [
    ...contents.commits.flatMap((commit) => [`--shallow ${commit}`, commit]),
    ...contents.prerequisites.map((commit) => `^${commit}^{tree}`),
  ];
  const args = ['pack-objects', '--revs', '--stdout', '--quiet', '--delta-base-offset', '--window=0'];
  return git.stream([...args, '--compression=1'], `${revisions.join('\n')}\n`, head);
}

/** Git makes the pack, unless one is given. */
export function bundleOf(git: Git, contents: Contents, pack?: Buffer): Readable {
  const { commits, shallow, prerequisites, hidden = [] } = contents;
  const lines = [
    SIGNATURE,
    ...prerequisites.map((commit) => `-${commit}`),
    ...commits.map((commit) => `${commit} refs/commits/${commit}`),
    ...shallow.map((commit) => `${commit} refs/shallow/${commit}`),
    ...hidden.map((path) => `${commits[0]} refs/hidden/${Buffer.from(path).toString('hex')}`),
  ];
  const head = `${lines.join('\n')}\n\n`;
  return pack
    ? Readable.from([Buffer.concat([Buffer.from(head), pack])], { objectMode: false })
    : packOf(git, contents, head);
}

export async function openBundle(bundle: Readable, maxBytes = Infinity): Promise<OpenBundle> {
  const chunks = limited(bundle, maxBytes);
  let start = Buffer.alloc(0);
  let end = -1;
  while (end < 0 || start.length < end + 2 + PACK_HEADER) {
    const next = start.length > MAX_HEADER + PACK_HEADER ? await chunks.return() : await chunks.next();
    if (next.done) throw new Refusal('invalid', 'The work did not arrive as a git bundle.');
    start = Buffer.concat([start, next.value]);
    end = start.indexOf('\n\n');
  }
  const header = start.toString('latin1', 0, end);
  const all = (pattern: RegExp): string[] => [...header.matchAll(pattern)].map((match) => match[1] ?? '');
  const pack = Readable.from(
    (async function* () {
      yield start.subarray(end + 2);
      yield* chunks;
    })(),
  ).on('close', () => bundle.destroy());
  return {
    commits: all(/ refs\/commits\/([0-9a-f]{40})$/gm),
    shallow: all(/ refs\/shallow\/([0-9a-f]{40})$/gm),
    prerequisites: all(/^-([0-9a-f]{40})/gm),
    hidden: all(/ refs\/hidden\/([0-9a-f]+)$/gm).map((hex) => Buffer.from(hex, 'hex').toString()),
    objects: start.readUInt32BE(end + 2 + 8),
    pack,
  };
}

export async function unpack(git: Git, bundle: OpenBundle, flags: readonly string[] = []): Promise<void> {
  const command = bundle.objects < UNPACK_LIMIT ? ['unpack-objects', '-q'] : ['index-pack', '--stdin'];
  await git.run([...command, ...flags], { input: bundle.pack });
}

async function* limited(stream: AsyncIterable<Buffer>, maxBytes: number): AsyncGenerator<Buffer, void> {
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) {
      throw new Refusal(
        'too-large',
        `The work is over ${Math.round(maxBytes / 2 ** 20)} MB. Delete large generated files, or list them in .gitignore.`,
      );
    }
    yield chunk;
  }
}
