import type { Project } from '@lemming/roadmap/project.js';
import { useStreams } from '../output.js';
import { chatOnPipe } from './piped.js';
import { type ChatFlags, openConversation } from './setup.js';
import { Terminal } from './terminal.js';
import { untilSignalled } from './until-signalled.js';

/** `lemming chat`. Returns the exit code. */
export async function runChat(project: Project, flags: ChatFlags): Promise<number> {
  useStreams();
  const chat = await openConversation(project, flags);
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
