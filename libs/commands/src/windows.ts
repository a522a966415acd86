import { type FileHandle, open } from 'node:fs/promises';
import { hasCode } from '@lemming/base/refusal.js';
import { type TranscriptEntry, transcriptEntrySchema } from '@lemming/engine/state/attempt-record.js';

/** Forwards from `cursor`, backwards from `before`, or else the tail. */
export interface WindowRequest {
  readonly cursor?: number;
  readonly before?: number;
  readonly limit: number;
}

export interface Span {
  readonly start: number;
  readonly end: number;
  readonly size: number;
}

const NEWLINE = 0x0a;
/** A transcript window grows to hold one whole line, up to this. A longer line is passed over. */
const LONGEST_LINE = 8 * 1024 * 1024;

/** Cut between characters, so that windows which follow each other join to the exact text. */
export async function readLogWindow(path: string, request: WindowRequest): Promise<Span & { text: string }> {
  const { bytes, start, size } = await readBytes(path, request);
  const continues = (byte: number): boolean => (byte & 0xc0) === 0x80;
  const from =
    request.cursor === undefined && start > 0
      ? bytes.subarray(0, 4).findIndex((byte) => !continues(byte))
      : 0;
  const whole = bytes.subarray(Math.max(from, 0), bytes.length - unfinished(bytes));
  const first = start + Math.max(from, 0);
  return { text: whole.toString(), start: first, end: first + whole.length, size };
}

/** The bytes at the end that begin a UTF-8 character and do not finish it. */
function unfinished(bytes: Buffer): number {
  for (let back = 1; back <= Math.min(3, bytes.length); back++) {
    const length = Math.clz32(~(bytes.readUInt8(bytes.length - back) << 24));
    if (length !== 1) return length > back && length <= 4 ? back : 0;
  }
  return 0;
}

/** Whole lines only. One that is still being written is left for the next window. */
export async function readTranscriptWindow(
  path: string,
  request: WindowRequest,
): Promise<Span & { entries: TranscriptEntry[] }> {
  const { bytes, start, size } = await readBytes(path, request);
  const forwards = request.cursor !== undefined;
  const from = forwards || start === 0 ? 0 : bytes.indexOf(NEWLINE) + 1;
  const to = bytes.lastIndexOf(NEWLINE) + 1;
  if (from === to && (forwards ? start + bytes.length < size : start > 0)) {
    if (request.limit < LONGEST_LINE)
      return readTranscriptWindow(path, { ...request, limit: request.limit * 4 });
    return { entries: [], start, end: start + bytes.length, size };
  }
  const entries = bytes.toString('utf8', from, to).split('\n').flatMap(entryOf);
  return { entries, start: start + from, end: start + to, size };
}

/** A crash can leave half a line, which must not hide the rest. */
function entryOf(line: string): TranscriptEntry[] {
  try {
    return line ? [transcriptEntrySchema.parse(JSON.parse(line))] : [];
  } catch {
    return [];
  }
}

async function readBytes(path: string, { cursor, before = Infinity, limit }: WindowRequest) {
  let file: FileHandle;
  try {
    file = await open(path);
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return { bytes: Buffer.alloc(0), start: 0, size: 0 };
    throw error;
  }
  try {
    const { size } = await file.stat();
    const last = Math.min(before, size);
    const start = cursor === undefined ? Math.max(0, last - limit) : Math.min(cursor, size);
    const length = Math.max(0, Math.min(limit, last - start));
    const { buffer, bytesRead } = await file.read(Buffer.alloc(length), 0, length, start);
    return { bytes: buffer.subarray(0, bytesRead), start, size };
  } finally {
    await file.close();
  }
}
