import { resolve } from 'node:path';
import parseDuration from 'parse-duration';
import * as z from 'zod';
import { loadOperator, type Operator } from '@lemming/base/operator.js';
import { Refusal } from '@lemming/base/refusal.js';

/** The flags of `lemming serve`, as they were typed. */
export interface ServeFlags {
  readonly tasksFile?: string;
  readonly projects?: string;
  readonly host?: string;
  readonly port?: string | number;
  readonly tunnel?: string;
  readonly publicUrl?: readonly string[];
  readonly timeout?: string;
  readonly sandbox?: string;
}

/** A timer overflows a little above this. */
const LONGEST_TIMEOUT_MS = 24 * 86_400_000;

const word = <const T extends string>(...words: [T, ...T[]]) =>
  z
    .string()
    .trim()
    .toLowerCase()
    .pipe(z.enum(words, `use ${words.join(' or ')}`));

const origin = z
  .url({ protocol: /^https?$/, error: 'use an address such as https://lemming.example.com' })
  .transform((url) => new URL(url))
  .refine((url) => url.pathname === '/', 'use an address with no path')
  .transform((url) => url.origin);

const port = z
  .string()
  .refine((text) => /^\d+$/.test(text) && Number(text) <= 65_535, 'use a number from 0 to 65535')
  .transform(Number);

const DURATION = 'use a duration of up to 24 days with its unit, such as 30m or 8h, or 0 for none';
const duration = z
  .string()
  .regex(/^(0|\d.*[a-z])$/i, DURATION)
  .transform((text) => parseDuration(text))
  .pipe(z.number(DURATION).min(0, DURATION).max(LONGEST_TIMEOUT_MS, DURATION));

function read<T>(name: string, schema: z.ZodType<T>, text: string): T {
  const parsed = schema.safeParse(text.trim());
  if (parsed.success) return parsed.data;
  throw new Refusal('invalid', `Bad ${name} ${JSON.stringify(text)}: ${parsed.error.issues[0]?.message}.`);
}

/** How this server was started. */
export class Options {
  readonly home: string;
  readonly env: Operator['env'];
  readonly tasksFile?: string;
  readonly projects?: string;
  readonly host: string;
  readonly port: number;
  readonly tunnel?: 'cloudflare' | 'tailscale';
  /** 0 means none. */
  readonly timeoutMs: number;
  readonly publicOrigins: readonly string[];
  /** Set when the server runs in a container: where its host reaches it. */
  readonly serverUrl?: string;
  /** The metrics server of a cloudflared that runs beside this server, and knows its quick tunnel's name. */
  readonly tunnelMetrics?: string;
  readonly logLevel: string;
  private readonly sandbox: string;

  constructor(flags: ServeFlags) {
    const { home, env, settings } = loadOperator({ sandbox: flags.sandbox });
    const variable = <T>(name: string, schema: z.ZodType<T>) => {
      const text = env[name];
      return text ? read(name, schema, text) : undefined;
    };
    if (flags.projects !== undefined && flags.tasksFile !== undefined) {
      throw new Refusal('invalid', '--tasks-file names one roadmap and --projects many. Give only one.');
    }
    this.home = home;
    this.env = env;
    this.sandbox = settings.sandbox;
    this.tasksFile = flags.tasksFile;
    this.projects = flags.projects === undefined ? undefined : resolve(flags.projects);
    this.host = read('--host', z.string().min(1, 'name an address'), flags.host ?? '127.0.0.1');
    this.port = read('--port', port, String(flags.port ?? 8999));
    this.tunnel = flags.tunnel ? read('--tunnel', word('cloudflare', 'tailscale'), flags.tunnel) : undefined;
    this.timeoutMs = read('--timeout', duration, flags.timeout ?? (this.tunnel ? '8h' : '0'));
    this.publicOrigins = [...(flags.publicUrl ?? []), ...(env.LEMMING_PUBLIC_URL?.split(',') ?? [])]
      .filter((url) => url.trim())
      .map((url) => read('public URL', origin, url));
    this.serverUrl = variable('LEMMING_SERVER_URL', origin);
    this.tunnelMetrics = variable('LEMMING_TUNNEL_METRICS', origin);
    this.logLevel =
      variable('LEMMING_LOG_LEVEL', word('debug', 'info', 'warn', 'error')) ??
      (process.stderr.isTTY ? 'warn' : 'info');
  }

  /** Read afresh, so that a new key or allowed host needs no restart. The sandbox stays the executor's. */
  operator(): Operator {
    return loadOperator({ sandbox: this.sandbox });
  }
}
