import { useEffect, useState, useSyncExternalStore } from 'react';
import { formatSeconds, now } from '@lemming/base/time.js';

function everySecond(tick: () => void) {
  const timer = setInterval(tick, 1000);
  return () => clearInterval(timer);
}

/** Draws again only when the text that `read` gives for the time of day has changed. */
export function useClock(read: (seconds: number) => string): string {
  return useSyncExternalStore(everySecond, () => read(Math.floor(now())));
}

/** Whether so long has passed since the component appeared. */
export function useHasPassed(ms: number): boolean {
  const [passed, setPassed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setPassed(true), ms);
    return () => clearTimeout(timer);
  }, [ms]);
  return passed;
}

/** A ticking clock reads better without tenths. */
const wholeSeconds = (seconds: number) =>
  seconds < 10 ? `${Math.max(0, Math.floor(seconds))}s` : formatSeconds(seconds);

export function Elapsed({ since, plus = 0 }: { since: number; plus?: number }) {
  return <span className="tabular-nums">{useClock((time) => wholeSeconds(time - since + plus))}</span>;
}

export function Countdown({ until }: { until: number }) {
  return (
    <span role="timer" className="tabular-nums">
      {useClock((time) => wholeSeconds(until - time))}
    </span>
  );
}

const relative = new Intl.RelativeTimeFormat('en', { style: 'narrow' });
const UNITS = [
  ['day', 86_400],
  ['hour', 3600],
  ['minute', 60],
] as const;

export function Ago({ time }: { time: number }) {
  const date = new Date(time * 1000);
  const text = useClock((current) => {
    const unit = UNITS.find(([, seconds]) => current - time >= seconds);
    return unit ? relative.format(-Math.floor((current - time) / unit[1]), unit[0]) : 'just now';
  });
  return (
    <time dateTime={date.toJSON()} title={date.toLocaleString()} className="whitespace-nowrap">
      {text}
    </time>
  );
}

export const clockTime = (time: number, timeStyle: 'short' | 'medium' = 'short') =>
  new Date(time * 1000).toLocaleTimeString(undefined, { timeStyle });
