export type RefusalCode =
  | 'invalid'
  | 'unauthorized'
  | 'forbidden'
  | 'not-found'
  | 'conflict'
  | 'too-large'
  | 'rate-limited'
  /** The roadmap file cannot be read as it stands. */
  | 'broken-roadmap'
  /** Something that the operator must supply is missing: an engine, an image, a runner, a key. */
  | 'unavailable';

/** An expected "no". Its message is one line that names the cause and the remedy, and is shown as it is. */
export class Refusal extends Error {
  override readonly name = 'Refusal';

  constructor(
    readonly code: RefusalCode,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

/** Goes by name, because each bundle of the CLI has its own copy of the class. */
export function isRefusal(error: unknown, code?: RefusalCode): error is Refusal {
  return hasCode(error) && error.name === 'Refusal' && (code === undefined || error.code === code);
}

/** For system errors. `instanceof Error` is false for those that come from another realm. */
export function hasCode(error: unknown, ...codes: string[]): error is Error & { code: string } {
  if (typeof error !== 'object' || error === null || !('code' in error)) return false;
  return codes.length === 0 || codes.some((code) => code === error.code);
}

export function messageOf(error: unknown): string {
  return typeof error === 'object' && error !== null && 'message' in error
    ? String(error.message)
    : String(error);
}
