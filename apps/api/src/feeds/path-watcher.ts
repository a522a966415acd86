import { type FSWatcher, watch } from 'node:fs';
import { basename, dirname } from 'node:path';
import { hasCode } from '@lemming/base/refusal.js';

/** `name` is the entry of a folder that changed. It is absent when the path itself was made, replaced or removed. */
type Listener = (name: string | undefined, kind: 'rename' | 'change') => void;

interface Watched {
  readonly listeners: Set<Listener>;
  readonly unused: AbortController;
  watcher?: FSWatcher;
}

/**
 * Watches files and folders that may not exist yet, or be replaced, with one system watcher for each path however
 * many listen. A path learns of its own coming and going from its parent, up to one of `roots`.
 */
export class PathWatcher {
  private readonly watched = new Map<string, Watched>();

  constructor(
    private readonly roots: readonly (string | undefined)[],
    private readonly onFault: (error: unknown) => void,
  ) {}

  watch(path: string, listener: Listener, signal: AbortSignal): void {
    if (signal.aborted) return;
    const entry = this.watched.get(path) ?? this.open(path);
    const own: Listener = (name, kind) => listener(name, kind);
    entry.listeners.add(own);
    signal.addEventListener('abort', () => {
      entry.listeners.delete(own);
      if (entry.listeners.size > 0) return;
      this.watched.delete(path);
      entry.watcher?.close();
      entry.unused.abort();
    });
  }

  private open(path: string): Watched {
    const entry: Watched = { listeners: new Set(), unused: new AbortController() };
    const emit: Listener = (name, kind) => entry.listeners.forEach((listener) => listener(name, kind));
    const arm = () => {
      const old = entry.watcher;
      entry.watcher = undefined;
      old?.close();
      try {
        entry.watcher = watch(path, (kind, name) => emit(name ?? undefined, kind)).on('error', this.onFault);
      } catch (error) {
        if (!hasCode(error, 'ENOENT', 'ENOTDIR')) this.onFault(error);
      }
    };
    this.watched.set(path, entry);
    if (!this.roots.includes(path) && path !== dirname(path)) {
      const ownName = basename(path);
      const onParent: Listener = (name = ownName, kind) => {
        if (kind !== 'rename' || name !== ownName) return;
        arm();
        emit(undefined, 'rename');
      };
      this.watch(dirname(path), onParent, entry.unused.signal);
    }
    arm();
    return entry;
  }
}
