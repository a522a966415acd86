import { closeSync, mkdirSync, openSync, writeFileSync } from 'node:fs';
import { hasCode } from '@lemming/base/refusal.js';
import { now } from '@lemming/base/time.js';
import type { Project } from '@lemming/roadmap/project.js';
import type { TranscriptEntry } from '../state/attempt-record.js';
import { taskFiles } from '../state/task-files.js';
import { Tail } from './tail.js';

const TAIL_BYTES = 256 * 1024;
const TRANSCRIPT_BYTES = 16 * 2 ** 20;
const EVENT_CHARACTERS = 32_000;

type Event = TranscriptEntry['event'];

export function clip(text: string, characters: number): string {
  return text.length > characters
    ? `${text.slice(0, characters)}… [${text.length - characters} characters cut]`
    : text;
}

/** Writes one attempt's raw log, transcript and prompt. Each step's share is capped, with a mark where it is cut. */
export class Journal {
  private readonly files;
  private readonly log: number;
  private readonly transcript: number;
  private logRoom = 0;
  private transcriptRoom = 0;
  private overflow: Tail | undefined;
  private midLine = false;

  constructor(
    project: Project,
    private readonly ids: { readonly task: string; readonly attempt: string },
    private readonly logLimitBytes: number,
    private readonly observe: (event: Event) => void,
  ) {
    this.files = taskFiles(project, ids.task);
    mkdirSync(this.files.attempts, { recursive: true });
    this.log = openSync(this.files.log, 'a');
    this.transcript = openSync(this.files.transcript(ids.attempt), 'a');
  }

  step(title: string, command: string): void {
    this.endStep();
    this.logRoom = this.logLimitBytes;
    this.transcriptRoom = TRANSCRIPT_BYTES;
    this.logLine(`--- ${title} started at ${new Date().toISOString()} ---\nCommand: ${command}`);
    this.enter({ type: 'step', title });
  }

  prompt(text: string): void {
    write(this.files.prompt(this.ids.attempt), text);
  }

  output(chunk: Buffer): void {
    const fits = chunk.subarray(0, this.logRoom);
    this.logRoom -= fits.length;
    if (fits.length > 0) {
      write(this.log, fits);
      this.midLine = fits.at(-1) !== 0x0a;
    }
    if (fits.length === chunk.length) return;
    if (!this.overflow)
      this.logLine('[lemming: this step is past the log limit; its last output follows when it ends]');
    (this.overflow ??= new Tail(TAIL_BYTES)).push(chunk.subarray(fits.length));
  }

  /** Whether the step's events are still kept. */
  get listening(): boolean {
    return this.transcriptRoom > 0;
  }

  event(event: Event): void {
    if (!this.listening) return;
    this.enter(event);
    if (!this.listening)
      this.enter({ type: 'notice', text: 'The transcript of this step is cut here. See the raw log.' });
  }

  notice(text: string): void {
    this.logLine(`[lemming] ${text}`);
    this.enter({ type: 'notice', text });
  }

  endStep(): void {
    if (this.overflow) this.logLine(this.overflow.text());
    this.overflow = undefined;
  }

  close(): void {
    this.endStep();
    closeSync(this.log);
    closeSync(this.transcript);
  }

  private logLine(text: string): void {
    write(this.log, `${this.midLine ? '\n' : ''}${text}\n`);
    this.midLine = false;
  }

  private enter(event: Event): void {
    const line = JSON.stringify({ at: now(), event }, (_key, value: unknown) =>
      typeof value === 'string' ? clip(value, EVENT_CHARACTERS) : value,
    );
    this.transcriptRoom -= line.length;
    write(this.transcript, `${line}\n`);
    this.observe(event);
  }
}

/** A full disk pauses the run at its next record. Until then the work matters more than its log. */
function write(file: number | string, data: string | Buffer): void {
  try {
    writeFileSync(file, data);
  } catch (error) {
    if (!hasCode(error, 'ENOSPC', 'EDQUOT')) throw error;
  }
}
