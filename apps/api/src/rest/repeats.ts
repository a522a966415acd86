import { mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Inject, Injectable } from '@nestjs/common';
import * as z from 'zod';
import { readText, writeJson } from '@lemming/base/files.js';
import { Refusal } from '@lemming/base/refusal.js';
import type { Route } from '@lemming/commands/routes.js';
import type { ApiRequest, ApiResponse } from '@lemming/queue/job.js';
import { digest } from '../auth/secrets.js';
import { Options } from '../options.js';
import { serverFiles } from '../server-files.js';

export const idempotencyKeySchema = z.string().regex(/^[ -~]{1,255}$/);

/** A new token's answer holds its secret, which is never stored. Its name already keeps it from being made twice. */
export function takesKey(name: string, { status }: Route): boolean {
  return status === 201 && name !== 'createToken';
}

const KEPT_MS = 86_400_000;
const SWEEP_MS = 3_600_000;

/** An empty file stands for a request that was begun and has no answer. */
const answerSchema = z.object({
  version: z.literal(1),
  request: z.string(),
  response: z.object({ status: z.int(), body: z.unknown() }),
});

/** Carries out a creation at most once for each caller and idempotency key, and repeats its answer for a day. */
@Injectable()
export class Repeats {
  private readonly folder: string;
  private readonly underWay = new Map<string, Promise<unknown>>();
  private sweptAt = 0;

  constructor(@Inject(Options) { home }: Options) {
    this.folder = serverFiles(home).repeats;
  }

  /** `scope` keeps callers apart, so that nobody is handed another's answer. */
  async once(
    scope: string,
    key: string,
    request: ApiRequest,
    create: () => Promise<ApiResponse>,
  ): Promise<ApiResponse & { replayed?: true }> {
    if (!idempotencyKeySchema.safeParse(key).success) {
      throw new Refusal('invalid', 'An Idempotency-Key is 1 to 255 printable ASCII characters. Use a UUID.');
    }
    const file = join(this.folder, `${digest(`${scope} ${key}`)}.json`);
    const asked = digest(JSON.stringify(request));
    while (this.underWay.has(file)) await this.underWay.get(file);
    this.sweep();
    const kept = readText(file);
    if (kept !== undefined) return { ...replay(kept, asked), replayed: true };
    const first = this.first(file, asked, create);
    const settled = () => this.underWay.delete(file);
    this.underWay.set(file, first.then(settled, settled));
    return first;
  }

  /** A refusal made nothing, so its key stays free. After a fault nobody knows, so its key stays taken. */
  private async first(
    file: string,
    request: string,
    create: () => Promise<ApiResponse>,
  ): Promise<ApiResponse> {
    writeFileSync(file, '', { flag: 'wx', mode: 0o600 });
    const response = await create();
    if (response.status < 300) writeJson(file, { version: 1, request, response });
    else rmSync(file);
    return response;
  }

  private sweep(): void {
    if (Date.now() - this.sweptAt < SWEEP_MS) return;
    this.sweptAt = Date.now();
    mkdirSync(this.folder, { recursive: true });
    for (const file of readdirSync(this.folder).map((name) => join(this.folder, name))) {
      const written = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
      if (Date.now() - written > KEPT_MS) rmSync(file, { force: true });
    }
  }
}

function replay(kept: string, asked: string): ApiResponse {
  if (!kept) {
    throw new Refusal(
      'conflict',
      'A request with this Idempotency-Key was cut off, and may have been carried out. Look, then use a new key.',
    );
  }
  const { request, response } = answerSchema.parse(JSON.parse(kept));
  if (request === asked) return response;
  throw new Refusal('conflict', 'This Idempotency-Key was used for a different request. Use a new key.');
}
