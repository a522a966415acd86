import { Readable } from 'node:stream';

const PIECE_BYTES = 1024 * 1024;

export interface Piece {
  readonly bytes: Buffer;
  readonly last: boolean;
}

/** Streams that the other side reads piece by piece, so that a bundle neither fills memory nor holds up other calls. */
export class LentStreams {
  private readonly open = new Map<
    number,
    { owner: string; stream: Readable; chunks: AsyncIterator<Buffer, undefined> }
  >();
  private next = 0;

  lend(owner: string, stream: Readable): number {
    // A failure before the first read is thrown by that read.
    stream.on('error', () => undefined);
    this.open.set(this.next, { owner, stream, chunks: stream[Symbol.asyncIterator]() });
    return this.next++;
  }

  async read(id: number): Promise<Piece> {
    const lent = this.open.get(id);
    if (!lent) throw new Error('The stream has been closed.');
    const parts: Buffer[] = [];
    for (let size = 0; size < PIECE_BYTES;) {
      const { value } = await lent.chunks.next();
      if (!value) {
        this.open.delete(id);
        return { bytes: Buffer.concat(parts), last: true };
      }
      parts.push(value);
      size += value.length;
    }
    return { bytes: Buffer.concat(parts), last: false };
  }

  /** Ends whatever this owner lent and the other side did not read to its end. */
  recall(owner: string): void {
    for (const [id, lent] of this.open) {
      if (lent.owner !== owner) continue;
      lent.stream.destroy();
      this.open.delete(id);
    }
  }
}

export function borrow(read: () => Promise<Piece>): Readable {
  async function* pieces(): AsyncGenerator<Buffer> {
    for (;;) {
      const { bytes, last } = await read();
      yield bytes;
      if (last) return;
    }
  }
  return Readable.from(pieces(), { objectMode: false });
}
