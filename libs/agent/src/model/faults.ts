import * as z from 'zod';
import { messageOf } from '@lemming/base/refusal.js';
import { oneLine } from '../clip.js';
import { type FaultKind, ModelFault } from './chat.js';

/** The same fault comes as a 400, a 500 or inside a 200, so its words count for more than its status. */
const WORDINGS: [FaultKind, RegExp][] = [
  [
    'overflow',
    /exceed_context_size|context_length_exceeded|(exceed|greater than|reached|overflow).{0,60}context|context.{0,40}(exceed|overflow)|maximum context length|n_keep.*n_ctx|prompt (is )?too long/i,
  ],
  [
    'bad-call',
    /(pars\w+|invalid|malformed) .{0,20}tool.?call|tool.?call.{0,20}pars|failed to parse input|xml syntax error/i,
  ],
  [
    'no-tools',
    /not support tools|tools? param requires|enable-auto-tool-choice|tools.{0,20}(not |un)supported/i,
  ],
  ['no-thinking', /not support thinking|reasoning.effort|think value/i],
  ['no-schema', /response_format|json.schema|grammar/i],
];

/** The errors of both client libraries. */
const errorSchema = z.object({
  status: z.number().optional(),
  status_code: z.number().optional(),
  error: z.unknown().optional(),
  cause: z.unknown().optional(),
});

export function toFault(error: unknown): ModelFault {
  if (error instanceof ModelFault) return error;
  const fields = errorSchema.safeParse(error).data;
  const status = fields?.status ?? fields?.status_code;
  const message = oneLine(messageOf(error) + (fields?.cause ? ` (${messageOf(fields.cause)})` : ''), 400);
  if (status === 401 || status === 403) return new ModelFault('auth', message);
  const text = `${message} ${JSON.stringify(fields?.error ?? '')}`;
  const kind = WORDINGS.find(([, wording]) => wording.test(text))?.[0];
  const number = (pattern: RegExp): number | undefined => Number(pattern.exec(text)?.[1]) || undefined;
  const passing = status === undefined || status >= 500 || status === 408 || status === 429;
  return new ModelFault(kind ?? (passing ? 'passing' : 'refused'), message, {
    window: number(/(?:n_ctx\W+|context (?:length|size) (?:of only |of |is |\())(\d+)/i),
    prompt: number(/(?:n_prompt_tokens|n_keep)\W+(\d+)/),
  });
}
