import { useEffect, useRef } from 'react';

const NEAR_END_PX = 24;
/** What happens this soon after a gesture is taken to be its effect. */
const GESTURE_MS = 400;

const isRecent = (time: number) => performance.now() - time < GESTURE_MS;

/**
 * Keeps a list at its end while it is `pinned`, and reports when a person leaves the end or comes back.
 * A virtual list also scrolls by itself, as rows come, go and are measured. That is undone, and not reported.
 */
export function useStayAtEnd(scroller: HTMLElement | null, pinned: boolean, report: (away: boolean) => void) {
  // The next scroll event can come before React has drawn a report.
  const staying = useRef(pinned);
  useEffect(() => {
    staying.current = pinned;
    if (pinned) scroller?.scrollTo({ top: scroller.scrollHeight });
  }, [scroller, pinned]);

  useEffect(() => {
    if (!scroller) return;
    const ended = new AbortController();
    const options = { passive: true, signal: ended.signal };
    const isAtEnd = () => scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END_PX;
    let gestureAt = -Infinity;
    let clickAt = -Infinity;
    let pressed = false;
    let lastTop = scroller.scrollTop;

    const leave = () => {
      staying.current = false;
      report(true);
    };
    // Called for a scroll and for changed rows alike, since either can be the first sign of a gesture.
    const look = () => {
      const moved = scroller.scrollTop - lastTop;
      const byHand = pressed || isRecent(gestureAt);
      if (!staying.current) {
        // Momentum goes on after the finger has left.
        if (byHand && moved) gestureAt = performance.now();
        if (byHand && moved > 0 && isAtEnd()) report(false);
      }
      // Whoever has just unfolded a row wants to read it from its top.
      else if (((byHand && moved < 0) || isRecent(clickAt)) && !isAtEnd()) leave();
      else if (!(byHand && moved < 0)) scroller.scrollTo({ top: scroller.scrollHeight });
      lastTop = scroller.scrollTop;
    };

    // Not passive, so that it is heard before the scroll that it causes.
    scroller.addEventListener('wheel', ({ deltaY }) => deltaY < 0 && scroller.scrollTop > 0 && leave(), {
      signal: ended.signal,
      passive: false,
    });
    for (const type of ['wheel', 'touchstart', 'touchmove', 'keydown'])
      scroller.addEventListener(type, () => (gestureAt = performance.now()), options);
    scroller.addEventListener('click', () => (clickAt = performance.now()), options);
    scroller.addEventListener('mousedown', () => (pressed = true), options);
    addEventListener('mouseup', () => (pressed = false), options);
    scroller.addEventListener('scroll', look, options);
    const rows = new MutationObserver(look);
    rows.observe(scroller, {
      subtree: true,
      childList: true,
      characterData: true,
      attributeFilter: ['style'],
    });
    return () => {
      ended.abort();
      rows.disconnect();
    };
  }, [scroller, report]);
}
