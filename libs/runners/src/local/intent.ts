import type { Effort } from './brief.js';

const QUESTION =
  /^\W*(what|why|how|where|when|which|who|is|are|does|did|should|explain|describe|summari[sz]e|list|show|tell)\b/i;
const WORK =
  /\b(add|broken|build|change|convert|correct|crash(es)?|create|debug|delete|edit|extract|fail(s|ing)?|finish|fix|handle|implement|make|migrate|move|refactor|remove|rename|repair|replace|resolve|rewrite|solve|support|update|upgrade|write)\b/i;

/** Whether a task plainly asks for files to change. It goes by English words, so "no" may only mean "unsure". */
export function asksForWork(task: string): boolean {
  return WORK.test(task) && !QUESTION.test(task);
}

export function isQuestion(task: string): boolean {
  return QUESTION.test(task) || /[?？]\s*$/.test(task);
}

/** What the effort `auto` comes to. It never picks ultra. */
export function effortFor(task: string): Effort {
  const words = task.trim().split(/\s+/).length;
  if (asksForWork(task) || words > 40) return 'high';
  return words <= 8 && QUESTION.test(task) ? 'low' : 'medium';
}
