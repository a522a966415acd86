import { formatSeconds } from '@lemming/base/time.js';
import type { Output } from '@lemming/commands/catalog.js';
import type { Task } from '@lemming/roadmap/schema.js';
import { remark } from '../output.js';
import { formatSpend, formatTime, headline } from './format.js';

export function taskLines(task: Output<'getTask'>): string[] {
  const fields = {
    'Task ID': task.id,
    Status: task.status,
    Verdict: task.verdict,
    Description: task.description.trimEnd(),
    Question: task.question,
    Reason: task.reason ?? task.superseded_reason,
    Waiver: task.waiver,
    Warnings: task.warnings?.join('; '),
    Needs: task.needs && (task.needs.join(', ') || 'nothing'),
    Wave: task.needs && task.wave,
    Criteria: task.criteria?.join('; '),
    Parent: task.parent,
    Runner: task.runner,
    Model: task.model,
    Check: task.check,
    Hooks: task.oneshot ? 'none, unless it fails' : task.hooks && (task.hooks.join(', ') || 'no reviews'),
    Attempts: task.attempts,
    Commit: task.commit,
    Created: task.created_at && formatTime(task.created_at),
    Started: task.started_at && formatTime(task.started_at),
    Ended: task.completed_at && formatTime(task.completed_at),
    'Run time': task.run_time ? formatSeconds(task.run_time) : undefined,
    Spend: task.attempts > 0 ? formatSpend(task) : undefined,
  };
  const lines = Object.entries(fields).flatMap(([label, value]) =>
    value === undefined || value === '' ? [] : `${label}: ${value}`,
  );
  return task.progress.length > 0 ? [...lines, 'Progress:', ...noteLines(task)] : lines;
}

export function noteLines({ progress }: Pick<Task, 'progress'>): string[] {
  return progress.map((note, index) => `[${index}] ${note}`);
}

export function remarkNotStarted({ not_started: reason }: { not_started?: string }): void {
  if (reason) remark(`The loop was not started. ${reason}`);
}

/** A completed task's verdict, or else its status. */
export function standing({ status, verdict }: Pick<Task, 'status' | 'verdict'>): string {
  return status === 'completed' ? (verdict ?? 'unchecked') : status.replace('_', ' ');
}

/** What a person should know of how a task ended, indented under its row. */
export function whyLines({
  waiver,
  question,
  reason,
  warnings = [],
}: Pick<Task, 'waiver' | 'question' | 'reason' | 'warnings'>): string[] {
  const texts = [waiver && `Waived: ${waiver}`, question ? `Question: ${question}` : reason, ...warnings];
  return texts.flatMap((text) => (text ? `    ${headline(text)}` : []));
}
