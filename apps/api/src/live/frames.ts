import * as z from 'zod';
import type { ServerFrame } from '@lemming/commands/live.js';

/** Stands for the event of a frame that is none of a viewer's, which Nest would drop without a word. */
export const UNREADABLE = 'unreadable';

const envelopeSchema = z.object({ event: z.enum(['subscribe', 'unsubscribe']), data: z.unknown() });

export function readFrame(bytes: unknown): { event: string; data: unknown } {
  try {
    return envelopeSchema.parse(JSON.parse(String(bytes)));
  } catch {
    return { event: UNREADABLE, data: undefined };
  }
}

export function frame(whole: ServerFrame): string {
  return JSON.stringify(whole);
}

/** Puts one viewer's id on a body, a JSON object that was encoded once for all viewers. */
export function sharedFrame(event: ServerFrame['event'], id: string, body: string): string {
  return `{"event":"${event}","data":{"id":${JSON.stringify(id)},${body.slice(1)}}`;
}
