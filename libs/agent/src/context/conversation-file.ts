import * as z from 'zod';
import { readJson, writeJson } from '@lemming/base/files.js';
import type { Message } from '../model/chat.js';

const content = z.string();
const fileSchema = z.object({
  version: z.literal(1),
  messages: z.array(
    z.discriminatedUnion('role', [
      z.object({ role: z.literal('user'), content }),
      z.object({
        role: z.literal('assistant'),
        content,
        calls: z.array(z.object({ id: z.string(), name: z.string(), args: z.string() })),
      }),
      z.object({ role: z.literal('tool'), content, id: z.string(), name: z.string() }),
    ]),
  ),
});

export function readConversation(file: string): Message[] {
  return readJson(file, fileSchema)?.messages ?? [];
}

export function writeConversation(file: string, messages: readonly Message[]): void {
  writeJson(file, { version: 1, messages }, 0o600);
}
