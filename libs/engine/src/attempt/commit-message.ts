import type { Task } from '@lemming/roadmap/schema.js';
import type { AttemptRecord } from '../state/attempt-record.js';

const SUBJECT_LENGTH = 72;

export function subjectOf(text: string): string {
  const line = text.trim().split('\n', 1).join('').replace(/^#+ /, '').trim();
  if (line.length <= SUBJECT_LENGTH) return line || 'Untitled task';
  return `${line.slice(0, SUBJECT_LENGTH - 1).replace(/\s+\S*$|[\ud800-\udbff]$/, '')}…`;
}

export function commitMessage({ id, description }: Task, { verdict, request }: AttemptRecord): string {
  const subject = subjectOf(description);
  const whole = description.trim();
  const body = (whole.startsWith(subject) ? whole.slice(subject.length).trim() : whole).slice(0, 4000);
  const excuse = verdict === 'waived' && request?.kind === 'complete' ? request.waiver : undefined;
  const waiver = excuse ? `Waived: ${excuse}` : '';
  const trailers = `Lemming-Task: ${id}\nLemming-Verdict: ${verdict}`;
  return [subject, body, waiver, trailers].filter(Boolean).join('\n\n').replaceAll('\0', '');
}
