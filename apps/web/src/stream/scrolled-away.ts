import { useEffect } from 'react';

const NEAR_END_PX = 24;
/** A scroll this soon after a gesture is taken to be its effect. */
const GESTURE_MS = 400;

/** Reports when a person leaves the end of a list, or comes back. Rows that come and go scroll it too, and do not count. */
export function useScrolledAway(scroller: HTMLElement | null, report: (away: boolean) => void) {
  useEffect(() => {
    if (!scroller) return;
    const ended = new AbortController();
    const options = { passive: true, signal: ended.signal };
    let gestureAt = -Infinity;
    let pressed = false;
    let lastTop = scroller.scrollTop;
    for (const type of ['wheel', 'touchmove', 'keydown']) {
      scroller.addEventListener(type, () => (gestureAt = performance.now()), options);
    }
    scroller.addEventListener('mousedown', () => (pressed = true), options);
    addEventListener('mouseup', () => (pressed = false), options);
    scroller.addEventListener(
      'scroll',
      () => {
        const { scrollTop, scrollHeight, clientHeight } = scroller;
        const upwards = scrollTop < lastTop;
        lastTop = scrollTop;
        if (!pressed && performance.now() - gestureAt > GESTURE_MS) return;
        // Momentum goes on after the finger has left.
        gestureAt = performance.now();
        const atEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
        if (upwards !== atEnd) report(upwards);
      },
      options,
    );
    return () => ended.abort();
  }, [scroller, report]);
}
