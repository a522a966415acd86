import { Store } from '../data/store.js';

/** Bytes `start` up to `end` of a file that is only ever appended to, and has `size` so far. */
export interface Chunk<Item> {
  start: number;
  end: number;
  size: number;
  items: Item[];
}

export interface Source<Item, Row> {
  /** From `cursor`, or else from near the end, until the returned function is called. */
  follow(
    cursor: () => number | undefined,
    receive: (chunk: Chunk<Item>) => void,
    refuse: (message: string) => void,
  ): () => void;
  read(from: { before: number } | { cursor: number }): Promise<Chunk<Item>>;
  rowsOf(items: Item[]): Row[];
}

export interface WindowState<Row> {
  /** Absent until the first answer. */
  rows?: Row[];
  /** Row numbers stay the same while rows come and go at either end. This is that of `rows[0]`. */
  first: number;
  /** Changes when the rows are no longer neighbours of the ones before. */
  jumps: number;
  /** Bytes of the file on either side of the window. */
  earlier: number;
  later: number;
  following: boolean;
  problem?: string;
}

const FIRST_ROW = 1e9;
/** Small chunks are joined up to this, so that their number has a limit too. */
const SMALL_CHUNK = 16 * 1024;

/** Holds about `limit` bytes of a growing file, however large that is and however fast it grows. */
export class StreamWindow<Item, Row> extends Store<WindowState<Row>> {
  private held = false;
  private chunks: Chunk<Item>[] = [];
  private size = 0;
  private stop?: () => void;

  constructor(
    private readonly source: Source<Item, Row>,
    private readonly limit = 1024 * 1024,
  ) {
    super({ first: FIRST_ROW, jumps: 0, earlier: 0, later: 0, following: true });
  }

  /** While someone reads above the end, a full window stops following rather than drop their place. */
  hold(held: boolean) {
    this.held = held;
  }

  toEnd() {
    this.held = false;
    this.chunks = [];
    this.wake();
  }

  async toStart() {
    const chunk = await this.source.read({ cursor: 0 });
    this.sleep();
    this.jumpTo(chunk);
  }

  async readEarlier() {
    const chunk = await this.source.read({ before: this.start });
    if (chunk.end !== this.start) return;
    const before = this.rows().length;
    this.chunks.unshift(chunk);
    const first = this.state.first - (this.rows().length - before);
    while (this.isOver()) {
      this.chunks.pop();
      this.sleep();
    }
    this.publish({ first });
  }

  async readLater() {
    const chunk = await this.source.read({ cursor: this.end });
    if (chunk.start !== this.end) return;
    if (chunk.end === chunk.size) this.wake();
    this.append(chunk);
  }

  protected override wake() {
    this.sleep();
    this.stop = this.source.follow(
      () => this.chunks.at(-1)?.end,
      (chunk) => this.receive(chunk),
      (problem) => this.set({ problem }),
    );
  }

  protected override sleep() {
    this.stop?.();
    this.stop = undefined;
  }

  private receive(chunk: Chunk<Item>) {
    this.size = chunk.size;
    if (this.chunks.length === 0 || chunk.start !== this.end) this.jumpTo(chunk);
    else if (this.held && chunk.end - this.start > this.limit) {
      this.sleep();
      this.publish({});
    }
    // What lies between here and the end would be dropped again before anyone saw it.
    else if (!this.held && chunk.size - chunk.end > this.limit) this.toEnd();
    else this.append(chunk);
  }

  private jumpTo(chunk: Chunk<Item>) {
    this.chunks = [chunk];
    this.size = chunk.size;
    this.publish({ first: FIRST_ROW, jumps: this.state.jumps + 1 });
  }

  private append(chunk: Chunk<Item>) {
    const last = this.chunks.at(-1);
    if (last && chunk.end - last.start <= SMALL_CHUNK)
      this.chunks.splice(-1, 1, { ...chunk, start: last.start, items: [...last.items, ...chunk.items] });
    else this.chunks.push(chunk);
    this.size = chunk.size;
    if (!this.isOver()) return this.publish({});
    const before = this.rows().length;
    while (this.isOver()) this.chunks.shift();
    this.publish({ first: this.state.first + before - this.rows().length });
  }

  private publish(change: Partial<WindowState<Row>>) {
    this.set({
      rows: this.rows(),
      earlier: this.start,
      later: this.size - this.end,
      following: this.stop !== undefined,
      problem: undefined,
      ...change,
    });
  }

  private rows() {
    return this.source.rowsOf(this.chunks.flatMap(({ items }) => items));
  }

  private isOver() {
    return this.chunks.length > 1 && this.end - this.start > this.limit;
  }

  private get start() {
    return this.chunks[0]?.start ?? 0;
  }

  private get end() {
    return this.chunks.at(-1)?.end ?? 0;
  }
}
