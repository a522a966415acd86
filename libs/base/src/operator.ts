import { join } from 'node:path';
import { parse as parseEnv } from 'dotenv';
import { type ParsedNode, parse as parseYaml } from 'yaml';
import * as z from 'zod';
import { readText } from './files.js';
import { lemmingHome } from './home.js';
import { messageOf, Refusal } from './refusal.js';

const word = <const T extends string>(...words: [T, ...T[]]) =>
  z.string().trim().toLowerCase().pipe(z.enum(words));
const list = z
  .union([z.string().transform((text) => text.split(',')), z.array(z.string().nullable())])
  .transform((items) => items.flatMap((item) => item?.trim() || []));
const AGENTS = ['claude', 'codex', 'gemini', 'opencode', 'aider', 'none'] as const;
const MOUNT = /^(\/[^:]*):(\/[^:]+)(?::(r[ow]))?$/i;
const mount = z
  .string()
  .regex(MOUNT, 'expected /HOST_PATH:/SANDBOX_PATH, with :rw after it to allow writes')
  .transform((text) => {
    const [, host = '', sandbox = '', mode] = MOUNT.exec(text) ?? [];
    return { host, sandbox, writable: mode?.toLowerCase() === 'rw' };
  });
const hostPattern = z
  .string()
  .toLowerCase()
  .regex(
    /^((\*\.)?[\p{L}\p{N}_.-]+|\[[\da-f:.]+\])(:\d{1,5})?$/u,
    'expected HOST, *.HOST or HOST:PORT, not a URL',
  )
  .refine((text) => URL.canParse(`http://${text}`), 'expected a valid host, and a port up to 65535');
/** Not `z.coerce` alone, which takes `true` for 1. */
const amount = z.union([z.number(), z.string()]).pipe(z.coerce.number<string | number>().positive());
const count = amount.pipe(z.int());

/** `config.yml` in LEMMING_HOME. Each key can also be set as `LEMMING_<KEY>`, and the variable wins. */
export const settingsSchema = z.strictObject({
  sandbox: word('docker', 'none').default('docker'),
  /** The operator's own runner image. Without it, ours is built on first use. */
  image: z.string().optional(),
  /** The agent CLIs that our runner image is built with. */
  agents: list.pipe(z.array(word(...AGENTS))).default(['claude', 'codex']),
  /** The network of image builds, for engines whose default bridge has no way out. */
  build_network: z.string().optional(),
  /** Extra mounts, each `HOST_PATH:SANDBOX_PATH[:rw]`. Checks get only those that are read-only. */
  mounts: list.pipe(z.array(mount)).default([]),
  network: word('none', 'default', 'open').default('default'),
  /** Extra egress: `host`, `*.host` or `host:port`. */
  allow_hosts: list.pipe(z.array(hostPattern)).default([]),
  /** The name under which this process reaches its host's loopback, when it runs in a container. */
  host_alias: z.string().optional(),
  memory_mb: count.default(4096),
  cpus: amount.default(2),
  processes: count.default(2048),
  /** Sandboxes that one worker runs at once. */
  capacity: count.default(4),
  /** How often a running agent's changes are saved. */
  checkpoint_seconds: amount.pipe(z.number().max(86_400)).default(30),
  /** Agents of one runner that work at once, each `RUNNER=N`. */
  runner_limits: list.pipe(z.array(z.string().regex(/^[^=]+=[1-9]\d*$/, 'expected RUNNER=N'))).default([]),
  /** Variables of this process that agents may see, by name. */
  pass_env: list.default([]),
  /** Which credential is used where a runner has both kinds. */
  credential: word('subscription', 'api-key').optional(),
  webhook: z.url({ protocol: /^https?$/ }).optional(),
  webhook_format: word('json', 'ntfy', 'slack').default('json'),
  local_url: z.url({ protocol: /^https?$/ }).optional(),
  local_model: z.string().optional(),
  local_context: count.optional(),
  embed_url: z.url({ protocol: /^https?$/ }).optional(),
  embed_model: z.string().optional(),
  web: word('on', 'off').default('on'),
  searxng_url: z.url({ protocol: /^https?$/ }).optional(),
  log_limit_mb: count.default(256),
  keep_days: count.default(30),
  keep_mb: count.default(10_240),
});

export type Settings = z.output<typeof settingsSchema>;

/** Everything that grants power. It never comes from a file in a project. */
export interface Operator {
  readonly home: string;
  readonly settings: Settings;
  /** This process's environment over LEMMING_HOME/.env. Credentials are read from here. */
  readonly env: Readonly<Record<string, string | undefined>>;
}

export function settingsFile(home: string): string {
  return join(home, 'config.yml');
}

/** There the operator's variables are in the .env beside compose.yaml, and there is no `--sandbox none`. */
export function isUnderCompose({ settings }: Operator): boolean {
  return settings.host_alias !== undefined;
}

/** The variables that `pass_env` names, where they are set. */
export function passedEnv({ settings, env }: Operator): Record<string, string> {
  return Object.fromEntries(
    settings.pass_env.flatMap((name) => (env[name] === undefined ? [] : [[name, env[name]]])),
  );
}

export function loadOperator(
  flags: Partial<Record<keyof Settings, unknown>> = {},
  processEnv: NodeJS.ProcessEnv = process.env,
): Operator {
  const home = lemmingHome(processEnv);
  const env = { ...readVariables(join(home, '.env')), ...withoutBlanks(processEnv) };
  const variables = Object.keys(settingsSchema.shape).map(
    (key) => [key, env[`LEMMING_${key.toUpperCase()}`]] as const,
  );
  const layers = [readSettings(settingsFile(home)), Object.fromEntries(variables), flags];
  const parsed = settingsSchema.safeParse(
    Object.fromEntries(layers.flatMap((layer) => Object.entries(withoutBlanks(layer)))),
  );
  if (parsed.success) return { home, settings: parsed.data, env };
  const problems = parsed.error.issues.map((issue) => [...issue.path.slice(0, 1), issue.message].join(': '));
  throw new Refusal(
    'invalid',
    `Bad operator setting (${problems.join('; ')}). Mend its flag, its LEMMING_ variable or ${settingsFile(home)}.`,
  );
}

function readVariables(file: string): Record<string, string> {
  const text = readText(file) ?? '';
  // PowerShell's `>` writes UTF-16, in which no line would be recognised.
  if (text.includes('\0')) throw new Refusal('invalid', `Cannot read ${file}: save it as UTF-8.`);
  return parseEnv(text);
}

function readSettings(file: string): Record<string, unknown> {
  try {
    const uniqueKeys = (a: ParsedNode, b: ParsedNode): boolean =>
      a.toString().toLowerCase() === b.toString().toLowerCase();
    const parsed: unknown = parseYaml(readText(file) ?? '', { uniqueKeys });
    const values = z.record(z.string(), z.unknown()).parse(parsed ?? {});
    return Object.fromEntries(Object.entries(values).map(([key, value]) => [key.toLowerCase(), value]));
  } catch (cause) {
    const [reason] =
      cause instanceof z.ZodError ? ['expected "key: value" lines'] : messageOf(cause).split(':\n');
    throw new Refusal('invalid', `Cannot read ${file}: ${reason}.`, { cause });
  }
}

/** Compose passes an unset variable as an empty one, and people leave keys blank. Both mean "not set". */
function withoutBlanks<T>(values: Readonly<Record<string, T>>): Record<string, T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => (value ?? '') !== ''));
}
