const MARK = '[redacted]';
const SHORTEST_SECRET = 8;
const SECRET_NAME =
  /secret|token|passw(or)?d|passphrase|credential|(api|access|private)key|(^|_)(key|pass|pat|auth|dsn|cookie)s?(_|$)/i;
/** `KEY_FILE` and `SSH_AUTH_SOCK` say where a secret is. Hiding such values would only garble logs. */
const PLACE_NAME = /_(file|path|dir|sock)$/i;
const URL_PASSWORD = /^[a-z][\w+.-]*:\/\/[^/:@]*:([^/@]+)@/i;

/** The values of secret-named variables and the passwords in URLs, where they have 8 or more characters. */
export function secretsIn(env: Readonly<Record<string, string | undefined>>): string[] {
  const values = Object.entries(env).flatMap(([name, value = '']) => [
    SECRET_NAME.test(name) && !PLACE_NAME.test(name) ? value.trim() : '',
    URL_PASSWORD.exec(value)?.[1] ?? '',
  ]);
  return [...new Set(values.filter(isSecret))];
}

/** The same, for the keys of a JSON text at any depth. A text that is not whole JSON has none. */
export function secretsInJson(text: string): string[] {
  const secrets: string[] = [];
  try {
    JSON.parse(text, (key, value: unknown) => {
      if (typeof value === 'string') secrets.push(...secretsIn({ [key]: value }));
      return value;
    });
  } catch {
    return [];
  }
  return secrets;
}

/** A shorter value is a placeholder, such as the key `ollama`. Hiding it would garble text and hold back changes. */
export function isSecret(value: string): boolean {
  return value.length >= SHORTEST_SECRET;
}

/** Hides each secret, also where it is JSON-escaped or URL-encoded. */
export function redact(text: string, secrets: readonly string[]): string {
  return mask(text, formsOf(secrets), 0, text.length).shown;
}

/** Redacts a stream, however it is cut into chunks. It holds back only a tail that may be the start of a secret. */
export class StreamRedactor {
  /** Latin-1 maps bytes to characters one to one, so text and binary output pass alike. */
  private forms: readonly string[] = [];
  private known = 0;
  private held = '';
  private hidden = 0;

  /** The list may grow while the stream runs. */
  constructor(private readonly secrets: readonly string[]) {}

  push(chunk: Buffer): Buffer {
    if (this.secrets.length > this.known) {
      this.known = this.secrets.length;
      this.forms = formsOf(this.secrets).map((form) => Buffer.from(form).toString('latin1'));
    }
    if (this.forms.length === 0) return chunk;
    const text = this.held + chunk.toString('latin1');
    return this.release(text, Math.min(...this.forms.map((form) => unfinishedAt(text, form))));
  }

  end(): Buffer {
    return this.release(this.held, this.held.length);
  }

  private release(text: string, upTo: number): Buffer {
    const { shown, hiddenUpTo } = mask(text, this.forms, this.hidden, upTo);
    this.held = text.slice(upTo);
    this.hidden = Math.max(0, hiddenUpTo - upTo);
    return Buffer.from(shown, 'latin1');
  }
}

/** Escaped twice too, since agent CLIs report in JSON what a tool printed in JSON. */
function formsOf(secrets: readonly string[]): string[] {
  const escape = (text: string): string => JSON.stringify(text).slice(1, -1);
  const asciiOnly = (text: string): string =>
    text.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
  const forms = secrets.flatMap((secret) => {
    const json = escape(secret);
    const wellFormed = Buffer.from(secret).toString();
    return [
      secret,
      json,
      escape(json),
      asciiOnly(json),
      json.replaceAll('/', '\\/'),
      encodeURIComponent(wellFormed),
    ];
  });
  return [...new Set(forms)].filter((form) => form !== '');
}

/** The text before `upTo`, less its first `hidden` characters, with one mark for each run of overlapping secrets. */
function mask(
  text: string,
  forms: readonly string[],
  hidden: number,
  upTo: number,
): { shown: string; hiddenUpTo: number } {
  const found: [start: number, end: number][] = [];
  for (const form of forms) {
    for (let at = text.indexOf(form); at !== -1 && at < upTo; at = text.indexOf(form, at + 1)) {
      found.push([at, at + form.length]);
    }
  }
  let shown = '';
  let hiddenUpTo = hidden;
  for (const [start, end] of found.sort(([a], [b]) => a - b)) {
    if (start >= hiddenUpTo) shown += text.slice(hiddenUpTo, start) + MARK;
    hiddenUpTo = Math.max(hiddenUpTo, end);
  }
  return { shown: shown + text.slice(hiddenUpTo, upTo), hiddenUpTo };
}

/** Where the longest tail of `text` starts that more text could turn into `form`. */
function unfinishedAt(text: string, form: string): number {
  const first = form.charAt(0);
  const from = Math.max(0, text.length - form.length + 1);
  for (let at = text.indexOf(first, from); at !== -1; at = text.indexOf(first, at + 1)) {
    if (form.startsWith(text.slice(at))) return at;
  }
  return text.length;
}
