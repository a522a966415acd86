import { useSyncExternalStore } from 'react';

/** A value that changes outside React. */
export class Store<State> {
  private readonly listeners = new Set<() => void>();

  constructor(public state: State) {}

  readonly listen = (listener: () => void) => {
    this.listeners.add(listener);
    if (this.listeners.size === 1) this.wake();
    return () => {
      this.listeners.delete(listener);
      if (this.listeners.size === 0) this.sleep();
    };
  };

  set(change: Partial<State>) {
    this.state = { ...this.state, ...change };
    for (const listener of this.listeners) listener();
  }

  /** Called when the first viewer comes, and when the last one goes. */
  protected wake() {}
  protected sleep() {}
}

export function useStore<State>(store: Store<State>): State {
  const read = () => store.state;
  return useSyncExternalStore(store.listen, read, read);
}
