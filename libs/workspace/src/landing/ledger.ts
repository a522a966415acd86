import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readJson, writeJson } from '@lemming/base/files.js';
import { safeName } from '../store/store.js';

const intentSchema = z.object({
  version: z.literal(1),
  key: z.string(),
  at: z.number(),
  /** The private commits before and after. */
  base: z.string(),
  result: z.string(),
  /** Whether the user's files change. */
  files: z.boolean(),
  /** The branch that moves, if one does. An unborn one has no `from`. */
  move: z.object({ branch: z.string(), from: z.string().optional(), to: z.string() }).optional(),
});

export type Intent = z.infer<typeof intentSchema>;

/** What has landed. A landing is written down before it touches anything, and filed under its key when done. */
export class Ledger {
  private readonly openFile: string;
  private readonly folder: string;

  constructor(sharedDir: string) {
    this.openFile = join(sharedDir, 'landing.json');
    this.folder = join(sharedDir, 'landings');
  }

  hasOpen(): boolean {
    return existsSync(this.openFile);
  }

  open(): Intent | undefined {
    return readJson(this.openFile, intentSchema);
  }

  begin(intent: Intent): void {
    writeJson(this.openFile, intent);
  }

  abandon(): void {
    rmSync(this.openFile, { force: true });
  }

  /** Needs no sync: if a power cut undoes it, the landing is finished once more, which changes nothing. */
  finish(key: string): void {
    mkdirSync(this.folder, { recursive: true });
    renameSync(this.openFile, this.fileOf(key));
  }

  find(key: string): Intent | undefined {
    return readJson(this.fileOf(key), intentSchema);
  }

  private fileOf(key: string): string {
    return join(this.folder, `${safeName(key)}.json`);
  }
}
