import { clip, oneLine } from '../clip.js';
import { type Message, ModelFault } from '../model/chat.js';
import type { Model } from '../model/model.js';

const HEADING = 'Summary of the conversation so far:';

/** One message that stands for many. If the model gives no summary, the steps themselves are listed, briefly. */
export async function summarise(model: Model, messages: readonly Message[], hint = ''): Promise<Message> {
  const limit = Math.min(model.gauge.characters(0.1), 2400);
  const words = Math.floor(limit / 8);
  const ask = `Summarise this for the agent who will carry on, in under ${words} words: the goal, what was done and learned, and what is left. Keep file names and error messages exact. ${hint}`;
  const reply = await model
    .chat({
      system: 'You summarise the work of a coding agent.',
      messages: [
        {
          role: 'user',
          content: `${clip(digest(messages, 600), model.gauge.characters(0.45))}\n\n${ask}`.trim(),
        },
      ],
      tools: [],
      maxTokens: Math.ceil(limit / 3),
      think: false,
    })
    .catch((error: unknown) => {
      if (!(error instanceof ModelFault)) throw error;
    });
  const text = (reply?.end !== 'looping' && reply?.text) || digest(messages, 100);
  return { role: 'user', content: `${HEADING}\n${clip(text, limit)}` };
}

function digest(messages: readonly Message[], each: number): string {
  const lines = messages.flatMap((message) => {
    if (message.content.startsWith(HEADING)) return [message.content];
    const said = message.content ? [`${message.role}: ${oneLine(clip(message.content, each), each)}`] : [];
    const calls = message.role === 'assistant' ? message.calls : [];
    return [...said, ...calls.map(({ name, args }) => `called ${name} ${oneLine(args, each / 2)}`)];
  });
  return lines.join('\n');
}
