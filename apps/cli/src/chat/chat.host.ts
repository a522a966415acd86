import { Conversation, type ConversationSetup } from './conversation.js';
import { chatOnPipe } from './piped.js';
import { Terminal } from './terminal.js';
import { untilSignalled } from './until-signalled.js';

/** `lemming chat`. Returns the exit code. */
export function runChat(setup: ConversationSetup): Promise<number> {
  const chat = new Conversation(setup);
  return untilSignalled(async (signal) => {
    try {
      if (!process.stdin.isTTY || !process.stdout.isTTY) return (await chatOnPipe(chat, signal)) ? 0 : 1;
      await new Terminal(chat).run(signal);
      return 0;
    } finally {
      await chat.close();
    }
  });
}
