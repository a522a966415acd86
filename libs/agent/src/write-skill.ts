import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import * as z from 'zod';
import { writeDurably } from '@lemming/base/files.js';
import { Refusal } from '@lemming/base/refusal.js';
import { type Skill, skillFolder, skillName } from '@lemming/runners/local/skills.js';
import { oneLine } from './clip.js';
import { connect, type ModelChoice } from './connect.js';
import type { Message } from './model/chat.js';
import { type AskForJson, askForValue } from './model/structured.js';

const draftSchema = z.object({
  name: z.string().min(1),
  description: z.string().min(1),
  instructions: z.string().min(1),
});

/** Has the model write a skill. If it cannot, the request itself becomes the skill. No skill is ever replaced. */
export async function writeSkill(
  choice: ModelChoice,
  request: string,
  scope: Skill['scope'],
  signal: AbortSignal,
) {
  const { model } = await connect(choice, signal);
  const messages: Message[] = [];
  const ask: AskForJson = async (content, schema) => {
    messages.push({ role: 'user', content });
    const system = 'You write reusable instructions for a coding agent.';
    const reply = await model.chat({ system, messages: [...messages], tools: [], maxTokens: 2500, schema });
    messages.push({ role: 'assistant', content: oneLine(reply.text, 300), calls: [] });
    return reply;
  };
  const what = `Write a skill for this: ${request}\nGive it a name of two or three words, one line on when to use it, and numbered steps in Markdown.`;
  const draft = await askForValue(ask, what, draftSchema);

  const name = skillName(draft?.name ?? request) || 'skill';
  const file = join(skillFolder(scope, choice.folder, choice.operator), name, 'SKILL.md');
  if (existsSync(file))
    throw new Refusal('conflict', `${file} exists already. Edit or delete it, or ask for another name.`);
  const header = stringify({ name, description: oneLine(draft?.description ?? request, 200) });
  writeDurably(file, `---\n${header}---\n\n${(draft?.instructions ?? request).trim()}\n`);
  return { name, file, byModel: draft !== undefined };
}
