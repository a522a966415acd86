import type { Project } from '@lemming/roadmap/project.js';
import type { Effort } from '@lemming/runners/local/brief.js';
import { openServices, type OperatorFlags } from '../services.js';
import { chooseSandbox } from '../setup/choose-sandbox.js';
import { Conversation } from './conversation.js';

export interface ChatFlags extends OperatorFlags {
  readonly model?: string;
  readonly effort?: Effort;
  readonly check?: string;
}

export async function openConversation(project: Project, flags: ChatFlags): Promise<Conversation> {
  const operator = await chooseSandbox(flags);
  const { model, effort, check } = flags;
  return new Conversation({
    project,
    operator,
    options: { model, effort, check },
    openServices: () => openServices(flags, operator),
  });
}
