/** The last `limit` bytes of a stream. */
export class Tail {
  private readonly chunks: Buffer[] = [];
  private size = 0;
  private seen = 0;

  constructor(private readonly limit: number) {}

  push(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.size += chunk.length;
    this.seen += chunk.length;
    if (this.size > 2 * this.limit) {
      // A copy, so that the larger buffer that it is cut from can be freed.
      const kept = Buffer.from(this.bytes());
      this.chunks.splice(0, this.chunks.length, kept);
      this.size = kept.length;
    }
  }

  bytes(): Buffer {
    return Buffer.concat(this.chunks).subarray(-this.limit);
  }

  /** The kept text, after a mark if anything came before it. */
  text(): string {
    const lost = this.seen - this.limit;
    return `${lost > 0 ? `\n[lemming: ${lost} bytes of output cut here]\n` : ''}${this.bytes().toString()}`;
  }
}
