import type { Profile } from '../loop/run.js';
import type { SideRun } from '../state/run-record.js';

const QUESTION =
  /\?\s*$|^\s*(what|why|how|where|when|which|who|explain|describe|summari[sz]e|list|show|tell|review)\b/i;

const ANSWERING =
  '## Your answer\n\nYour closing message is shown to the person who asked. If the task is a question, change no ' +
  'file: complete the task, and give the whole answer as that message.';

/** The prompt's wording decides only whether a task that changed nothing still has to pass the check. */
export function profileOf({ kind, prompt }: SideRun): Profile {
  if (kind === 'auto') return { confidence: true };
  return { question: kind === 'chat' || QUESTION.test(prompt), section: ANSWERING };
}
