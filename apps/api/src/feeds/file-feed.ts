import { statSync } from 'node:fs';
import { LRUCache } from 'lru-cache';
import type { Span, WindowRequest } from '@lemming/commands/windows.js';
import { Feed } from './feed.js';
import type { PathWatcher } from './path-watcher.js';

const TAIL_BYTES = 128 * 1024;
const FRAME_BYTES = 256 * 1024;

export type WindowReader = (path: string, request: WindowRequest) => Promise<Span>;

export interface Window extends Span {
  /** The body of its frame. */
  readonly json: string;
}

/** A file that is only appended to. Viewers at the same place share one read. */
export class FileFeed extends Feed {
  private readonly windows = new LRUCache<number | 'tail', Promise<Window>>({ max: 8 });
  private identity?: string;

  constructor(
    private readonly path: string,
    private readonly read: WindowReader,
    paths: PathWatcher,
    closed: AbortSignal,
  ) {
    super();
    const changed = () => {
      this.windows.clear();
      this.identity = undefined;
      this.notify();
    };
    paths.watch(path, changed, closed);
  }

  /** Differs once the file was deleted and begun again. Empty while there is none. */
  get file(): string {
    if (this.identity === undefined) {
      const stat = statSync(this.path, { throwIfNoEntry: false });
      this.identity = stat ? `${stat.ino} ${stat.birthtimeMs}` : '';
    }
    return this.identity;
  }

  window(cursor: number | undefined): Promise<Window> {
    const window = this.windows.get(cursor ?? 'tail') ?? this.load(cursor);
    this.windows.set(cursor ?? 'tail', window);
    return window;
  }

  private async load(cursor: number | undefined): Promise<Window> {
    const limit = cursor === undefined ? TAIL_BYTES : FRAME_BYTES;
    const { start, end, size, ...content } = await this.read(this.path, { cursor, limit });
    return { start, end, size, json: JSON.stringify({ from: start, cursor: end, size, ...content }) };
  }
}
