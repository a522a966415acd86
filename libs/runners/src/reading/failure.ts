import type { ModelNotice } from '@lemming/queue/job.js';
import * as z from 'zod';
import type { Trouble } from '../events.js';
import { parseJson } from './json.js';
import { resetInHeaders, resetInText } from './reset-time.js';

const MESSAGE_LENGTH = 400;

/** In order: "no credit" comes with status 429 from OpenAI, and a bad key with status 400 from Google. */
const KINDS: readonly { kind: Trouble['kind']; statuses: readonly number[]; words: RegExp }[] = [
  {
    kind: 'credit',
    statuses: [402],
    words: /insufficient_quota|billing_error|credit balance is too low|quota exceeded\. check your plan/i,
  },
  {
    kind: 'auth',
    statuses: [401, 403],
    words:
      /api[ _]key[ _](not valid|invalid)|authentication_?(error|failed)|not logged in|refresh (your )?token/i,
  },
  {
    kind: 'limit',
    statuses: [429],
    words: /(usage|rate)[ _]?limit|exhausted your|resource_exhausted|quota (reached|exceeded)/i,
  },
  {
    kind: 'overflow',
    statuses: [413],
    words: /context[ _]?(window|length|overflow)|prompt[ _](is )?too[ _]long|input token count exceeds/i,
  },
];

export interface Failure {
  /** For people. */
  readonly message: string;
  readonly status?: number | null | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  /** The error's code or body, where there is more to it than the message. */
  readonly detail?: string | undefined;
}

/** Sorts an error that a provider or a CLI reported. Never give it text that a model or a tool wrote. */
export function troubleOf({ message, status, headers = {}, detail = '' }: Failure): Trouble {
  const text = `${message.slice(0, 4096)} ${detail.slice(0, 8192)}`;
  const code = status ?? Number(/status:? (\d{3})\b/.exec(text)?.[1]);
  const kind =
    KINDS.find(({ statuses, words }) => statuses.includes(code) || words.test(text))?.kind ?? 'provider';
  const resets_at =
    kind === 'limit' || kind === 'provider' ? (resetInHeaders(headers) ?? resetInText(text)) : undefined;
  return {
    type: 'trouble',
    kind,
    message: oneLine(message),
    ...(resets_at && { resets_at: Math.ceil(resets_at) }),
  };
}

const errorBody = z.object({ error: z.object({ message: z.string() }) });

export function troubleOfResponse({ status, headers, body = '' }: ModelNotice): Trouble {
  const said = parseJson(body, errorBody)?.error.message ?? body;
  const what = status === 0 ? 'The provider could not be reached' : `The provider answered ${status}`;
  return troubleOf({ message: said ? `${what}: ${said}` : what, status, headers, detail: body });
}

export function oneLine(text: string): string {
  return text.slice(0, MESSAGE_LENGTH).replace(/\s+/g, ' ').trim();
}
