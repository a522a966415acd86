import * as z from 'zod';
import type { Contract } from '@lemming/commands/contract.js';
import { nothing } from '@lemming/commands/contracts/fields.js';
import type { Method, Route } from '@lemming/commands/routes.js';

export interface Described extends Route, Pick<Contract, 'summary' | 'input' | 'output'> {
  readonly group: string;
  readonly access: Contract['access'] | 'open';
  /** The type of a response that is not JSON. */
  readonly type?: string;
}

const caller = () => z.object({ name: z.string(), access: z.enum(['full', 'read']) });

function own(method: Method, path: string, summary: string, rest: Partial<Described>): Described {
  return {
    method,
    path,
    summary,
    status: 200,
    group: 'server',
    access: 'read',
    input: nothing,
    output: nothing,
    ...rest,
  };
}

/** The routes that belong to HTTP itself, and so are not operations of libs/commands. */
export const ownRoutes: Record<string, Described> = {
  getHealth: own('GET', '/api/health', 'Whether the server is up, and who calls if a token came along', {
    access: 'open',
    output: () => z.object({ status: z.literal('ok'), caller: caller().optional() }),
  }),
  logIn: own('POST', '/api/session', "Trade a token for a browser's session cookie", { output: caller }),
  logOut: own('DELETE', '/api/session', "End the cookie's session", {}),
  getMetrics: own('GET', '/api/metrics', 'Prometheus metrics', { type: 'text/plain', output: z.string }),
  getOpenApi: own('GET', '/api/openapi.json', 'This document', { output: () => z.looseObject({}) }),
};
