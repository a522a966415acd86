import { createHash } from 'node:crypto';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, writeJson } from '@lemming/base/files.js';
import type { Project } from '@lemming/roadmap/project.js';
import { type AttemptRecord, attemptRecordSchema } from './attempt-record.js';

type State = Pick<Project, 'stateDir'>;

/** An id is any text that a person typed, so one that is not a plain name goes by its hash. */
function fileName(id: string): string {
  return /^[a-z\d][a-z\d_-]{0,63}$/.test(id)
    ? id
    : `_${createHash('sha256').update(id).digest('hex').slice(0, 24)}`;
}

/** Where a task's files are. The log and the brief keep the names that lemming-cli gives them. */
export function taskFiles({ stateDir }: State, taskId: string) {
  const name = fileName(taskId);
  const attempts = join(stateDir, 'attempts', name);
  return {
    /** The raw output of all attempts, hooks and checks. Only ever appended to. */
    log: join(stateDir, `${name}-runner.log`),
    brief: join(stateDir, `${name}-brief.md`),
    attempts,
    record: (attemptId: string) => join(attempts, `${fileName(attemptId)}.json`),
    prompt: (attemptId: string) => join(attempts, `${fileName(attemptId)}.prompt.md`),
    /** One `TranscriptEntry` a line. Only ever appended to. */
    transcript: (attemptId: string) => join(attempts, `${fileName(attemptId)}.jsonl`),
  };
}

/** Oldest first. */
export function readAttempts(state: State, taskId: string): AttemptRecord[] {
  const { attempts } = taskFiles(state, taskId);
  if (!existsSync(attempts)) return [];
  return readdirSync(attempts)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readJson(join(attempts, name), attemptRecordSchema) ?? [])
    .sort((a, b) => a.started_at - b.started_at);
}

export function writeAttempt(state: State, record: AttemptRecord): void {
  writeJson(taskFiles(state, record.task).record(record.id), record);
}
