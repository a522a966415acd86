import { useEffect } from 'react';
import type { Name } from '@lemming/commands/routes.js';
import { refresh } from './calls.js';
import { queries } from './client.js';
import { type Topic, watch } from './live.js';

const PAUSE_MS = 250;

/** Reads the list `name` again when the server says that it changed: one read at a time, and the last change is never missed. */
export function useRefreshOn(topic: Topic, name: Name) {
  const key = JSON.stringify(topic);
  useEffect(() => {
    let due = false;
    let reading = false;
    async function catchUp() {
      reading = true;
      // A first read that is under way may be older than the change, and a refresh would only join it.
      if (queries.isFetching({ queryKey: [name] })) await refresh(name);
      while (due) {
        due = false;
        await refresh(name);
        await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
      }
      reading = false;
    }
    return watch(
      () => JSON.parse(key) as Topic,
      (frame) => {
        if (frame.event !== 'changed') return;
        due = true;
        if (!reading) void catchUp();
      },
    );
  }, [key, name]);
}
