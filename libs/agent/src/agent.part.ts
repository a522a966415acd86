import { dirname, join } from 'node:path';
import { readJson, readText } from '@lemming/base/files.js';
import { Refusal } from '@lemming/base/refusal.js';
import { briefSchema } from '@lemming/runners/local/brief.js';
import { runAgent } from './agent.js';
import { readConversation, writeConversation } from './context/conversation-file.js';

/** `lemming agent FILE`: the built-in agent as a sandbox runs it. It prints one event a line, as JSON. */
export async function runAgentProgram(briefFile: string): Promise<void> {
  const { LEMMING_URL: url, LEMMING_TOKEN: key, LEMMING_PROMPT_FILE: promptFile } = process.env;
  const brief = readJson(briefFile, briefSchema);
  const prompt = promptFile && readText(promptFile);
  if (!brief || !url || !prompt) {
    throw new Refusal(
      'invalid',
      '`lemming agent` is for sandboxes. Use `lemming exec --runner local` or `lemming chat`.',
    );
  }
  const stop = new AbortController();
  for (const name of ['SIGTERM', 'SIGINT']) process.once(name, () => stop.abort());

  const conversationFile = brief.conversation && join(dirname(briefFile), brief.conversation);
  const messages = await runAgent(brief, prompt, {
    folder: process.cwd(),
    gateway: { url, key },
    model: { url: `${url}/model`, key },
    earlier: conversationFile ? readConversation(conversationFile) : [],
    signal: stop.signal,
    emit: (event) => process.stdout.write(`${JSON.stringify(event)}\n`),
  });
  if (conversationFile) writeConversation(conversationFile, messages);
}
