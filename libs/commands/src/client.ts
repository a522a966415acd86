import { Refusal } from '@lemming/base/refusal.js';
import type { ApiRequest, ApiResponse } from '@lemming/queue/job.js';
import type { Input, Output } from './catalog.js';
import type { ErrorBody } from './errors.js';
import { hasBody, type Name, routes, type ScopeOf } from './routes.js';

export interface CallOptions {
  readonly signal?: AbortSignal;
  /** A creation that is sent again with the same key makes nothing new. */
  readonly idempotencyKey?: string;
}

export type Transport = (request: ApiRequest, options: CallOptions) => Promise<ApiResponse>;

/** Calls an operation. A refusal is thrown as a `Refusal` with the server's code and message. */
export type Client = <N extends Name>(
  name: N,
  input: Input<N> & ScopeOf<N>,
  options?: CallOptions,
) => Promise<Output<N>>;

export function createClient(send: Transport): Client {
  return async <N extends Name>(name: N, input: object, options: CallOptions = {}) => {
    const { status, body } = await send(requestFor(name, input), options);
    if (status < 300) return body as Output<N>;
    const { error } = (body ?? {}) as Partial<ErrorBody>;
    if (!error?.code) throw new Refusal('unavailable', `The server gave no usable answer (HTTP ${status}).`);
    throw error.code === 'internal' ? new Error(error.message) : new Refusal(error.code, error.message);
  };
}

/** For a browser: same origin, and the login cookie. */
export const fetchTransport: Transport = async ({ method, path, body }, { signal, idempotencyKey }) => {
  const response = await fetch(path, {
    method,
    signal,
    headers: requestHeaders(body, idempotencyKey),
    body: body === undefined ? undefined : JSON.stringify(body),
  });
  const isJson = response.headers.get('content-type')?.includes('json');
  return { status: response.status, body: isJson ? await response.json() : undefined };
};

export function requestHeaders(body: unknown, idempotencyKey?: string): Record<string, string> {
  return {
    ...(body !== undefined && { 'content-type': 'application/json' }),
    ...(idempotencyKey && { 'idempotency-key': idempotencyKey }),
  };
}

function requestFor(name: Name, input: object): ApiRequest {
  const route = routes[name];
  const fields = new Map<string, unknown>(Object.entries(input).filter(([, value]) => value !== undefined));
  const path = route.path.replace(/\{(\w+)\}/g, (_, key: string) => {
    const value = String(fields.get(key));
    if (!value.trim()) throw new Refusal('invalid', `The ${key} is empty. Name one.`);
    fields.delete(key);
    return encodeURIComponent(value);
  });
  const query = new URLSearchParams();
  for (const [key, value] of fields) {
    if (hasBody(route) && key !== 'run') continue;
    for (const item of [value].flat()) query.append(key, String(item));
    fields.delete(key);
  }
  return {
    method: route.method,
    path: [path, query.toString()].filter(Boolean).join('?'),
    body: hasBody(route) ? Object.fromEntries(fields) : undefined,
  };
}
