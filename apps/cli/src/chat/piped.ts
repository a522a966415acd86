import { createInterface } from 'node:readline';
import { print, remark } from '../output.js';
import { activityLine } from '../run/lines.js';
import type { Conversation } from './conversation.js';
import { type Listener, respond } from './respond.js';

/** Takes a line a turn. Answers go to stdout and the rest to stderr. Returns whether every turn went well. */
export async function chatOnPipe(chat: Conversation, signal: AbortSignal): Promise<boolean> {
  let [open, ok] = [true, true];
  const listener: Listener = {
    observe(event) {
      const line = event.type === 'activity' && event.event.type === 'tool-call' && activityLine(event.event);
      if (line) remark(line);
    },
    say: (kind, text) => (kind === 'answer' || kind === 'result' ? print(text) : remark(text)),
    pick: () => Promise.resolve(undefined),
    clear() {},
    exit: () => void (open = false),
  };
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity, signal })) {
    if (line.trim() !== '') ok = (await respond(line.trim(), chat, listener, signal)) && ok;
    if (!open || signal.aborted) break;
  }
  process.stdin.destroy();
  return ok && !signal.aborted;
}
