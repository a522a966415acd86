import { closeSync, fsyncSync, mkdirSync, openSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { hasCode } from './refusal.js';

/** A file's text without its byte order mark, or undefined if there is no such file. */
export function readText(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path));
  } catch (error) {
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

export function readJson<T>(path: string, schema: { parse(value: unknown): T }): T | undefined {
  const text = readText(path);
  return text === undefined ? undefined : schema.parse(JSON.parse(text));
}

/** Replaces a file in one step, keeping its owner and mode. Once this returns, a power cut cannot undo it. */
export function writeDurably(path: string, content: string | Buffer, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileAtomic.sync(path, content, { mode });
  const folder = openSync(dirname(path), 'r');
  try {
    fsyncSync(folder);
  } finally {
    closeSync(folder);
  }
}

export function writeJson(path: string, value: unknown, mode?: number): void {
  writeDurably(path, `${JSON.stringify(value, undefined, 2)}\n`, mode);
}
