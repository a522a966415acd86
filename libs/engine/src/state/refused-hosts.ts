import { join } from 'node:path';
import * as z from 'zod';
import { readJson, writeJson } from '@lemming/base/files.js';

const KEPT = 100;

export const refusedHostSchema = z.object({
  host: z.string(),
  port: z.int(),
  reason: z.string(),
  /** The command that would let it through. */
  remedy: z.string(),
  /** The project's folder, and the task, that asked last. */
  folder: z.string(),
  task: z.string().optional(),
  at: z.number(),
});

export type RefusedHost = z.infer<typeof refusedHostSchema>;

const fileSchema = z.object({ version: z.literal(1), hosts: z.array(refusedHostSchema) });
const file = (home: string): string => join(home, 'refused-hosts.json');

/** Newest first. */
export function readRefusedHosts(home: string): RefusedHost[] {
  return readJson(file(home), fileSchema)?.hosts ?? [];
}

/** A convenience for the operator, so it takes no lock: the task's log has every refusal. */
export function noteRefusedHost(home: string, refused: RefusedHost): void {
  const others = readRefusedHosts(home).filter(
    ({ host, port }) => host !== refused.host || port !== refused.port,
  );
  writeJson(file(home), { version: 1, hosts: [refused, ...others].slice(0, KEPT) });
}
