import type { RefusalCode } from '@lemming/base/refusal.js';

/** `internal` is a fault of the program, not a refusal. */
export type ErrorCode = RefusalCode | 'internal';

/** The body of every response that is not a success. */
export interface ErrorBody {
  readonly error: { readonly code: ErrorCode; readonly message: string };
}

export const STATUS_OF: Readonly<Record<ErrorCode, number>> = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  'not-found': 404,
  conflict: 409,
  'too-large': 413,
  'broken-roadmap': 422,
  unavailable: 424,
  'rate-limited': 429,
  internal: 500,
};

export function errorResponse(code: ErrorCode, message: string): { status: number; body: ErrorBody } {
  return { status: STATUS_OF[code], body: { error: { code, message } } };
}
