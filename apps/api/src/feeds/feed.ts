/** One source of changes, shared by all who follow it. */
export class Feed {
  private readonly listeners = new Set<() => void>();

  get isFollowed(): boolean {
    return this.listeners.size > 0;
  }

  follow(listener: () => void, signal: AbortSignal): void {
    if (signal.aborted) return;
    const own = () => listener();
    this.listeners.add(own);
    signal.addEventListener('abort', () => this.listeners.delete(own));
  }

  protected notify(): void {
    for (const listener of this.listeners) listener();
  }
}

/** Long enough for a dropped viewer to come back and resume from its cursor. */
const LINGER_MS = 60_000;

/** Keeps one feed for each key, from its first follower until a while after its last. */
export class FeedPool<F extends Feed> {
  private readonly open = new Map<string, { feed: F; closing: NodeJS.Timeout }>();

  /** `stopped` closes every feed at once, since their watchers would keep the process alive. */
  constructor(private readonly stopped: AbortSignal) {}

  follow(key: string, create: (closed: AbortSignal) => F, listener: () => void, signal: AbortSignal): F {
    const { feed, closing } = this.open.get(key) ?? this.add(key, create);
    feed.follow(listener, signal);
    signal.addEventListener('abort', () => closing.refresh());
    return feed;
  }

  private add(key: string, create: (closed: AbortSignal) => F) {
    const closed = new AbortController();
    this.stopped.addEventListener('abort', () => closed.abort(), { signal: closed.signal });
    const feed = create(closed.signal);
    if (this.stopped.aborted) closed.abort();
    const closing = setTimeout(() => {
      if (feed.isFollowed) return;
      this.open.delete(key);
      closed.abort();
    }, LINGER_MS).unref();
    this.open.set(key, { feed, closing });
    return { feed, closing };
  }
}
