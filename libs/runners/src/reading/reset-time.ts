import { now } from '@lemming/base/time.js';
import parseDuration from 'parse-duration';

/** When a limit ends, in Unix seconds, by the headers of the response that reported it. */
export function resetInHeaders(headers: Readonly<Record<string, string>>): number | undefined {
  const retryAfter = headers['retry-after']?.trim() ?? '';
  const times = [
    Number(headers['anthropic-ratelimit-unified-reset']),
    now() + Number(headers['retry-after-ms']) / 1000,
    /^[\d.]+$/.test(retryAfter) ? now() + Number(retryAfter) : Date.parse(retryAfter) / 1000,
  ];
  return times.find((time) => Number.isFinite(time) && time > 0);
}

const STAMP = /"resets_at":\s*(\d{10})\b/;
const DELAY = /(?:(?:try again|retry|resets) in |"retryDelay":\s*")((?:\d+(?:\.\d+)? ?[a-z]+ ?){1,6})/i;
const CLOCK = /[Tt]ry again at (?:([A-Z][a-z]{2} \d{1,2})[a-z]{2}(, \d{4}) )?(\d{1,2}:\d\d [AP]M)/;

/** The same by a provider's or a CLI's error text. codex gives no time zone, so it is run in UTC. */
export function resetInText(text: string): number | undefined {
  const [, stamp] = STAMP.exec(text) ?? [];
  if (stamp) return Number(stamp);
  const seconds = parseDuration(DELAY.exec(text)?.[1] ?? '', 's');
  if (seconds) return now() + seconds;
  const [, day, year, clock] = CLOCK.exec(text) ?? [];
  if (!clock) return undefined;
  const date = day ? `${day}${year}` : new Date(now() * 1000).toUTCString().slice(5, 16);
  const minute = Date.parse(`${date} ${clock} UTC`) / 1000;
  // The seconds are cut off, so the limit may last to the end of that minute.
  return Number.isFinite(minute) ? minute + 60 : undefined;
}
