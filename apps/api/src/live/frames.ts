import type { ServerFrame } from '@lemming/commands/live.js';

export function frame(whole: ServerFrame): string {
  return JSON.stringify(whole);
}

/** Puts one viewer's id on a body, a JSON object that was encoded once for all viewers. */
export function sharedFrame(event: ServerFrame['event'], id: string, body: string): string {
  return `{"event":"${event}","data":{"id":${JSON.stringify(id)},${body.slice(1)}}`;
}
