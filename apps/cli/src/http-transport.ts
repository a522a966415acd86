import { messageOf, Refusal } from '@lemming/base/refusal.js';
import { requestHeaders, type Transport } from '@lemming/commands/client.js';
import type { ApiResponse } from '@lemming/queue/job.js';

/** Uses node:http, because loading `fetch` alone would take longer than the rest of a command. */
export async function httpTransport(address: string, token: string | undefined): Promise<Transport> {
  const base = URL.parse(address.trim());
  if (!base || !/^https?:$/.test(base.protocol)) {
    throw new Refusal('invalid', 'LEMMING_URL is not an address such as http://127.0.0.1:8999.');
  }
  const { request } = await (base.protocol === 'https:' ? import('node:https') : import('node:http'));

  return ({ method, path, body }, { signal, idempotencyKey }) =>
    new Promise<ApiResponse>((resolve, reject) => {
      const fail = (cause: unknown): void => {
        const reason = messageOf(cause) || 'no connection';
        const message = `Cannot reach ${base.origin} (${reason}). Start the server, or mend LEMMING_URL.`;
        reject(new Refusal('unavailable', message, { cause }));
      };
      const headers = {
        ...requestHeaders(body, idempotencyKey),
        ...(token && { authorization: `Bearer ${token.trim()}` }),
      };
      const options = {
        method,
        headers,
        signal,
        agent: false,
        path: base.pathname.replace(/\/$/, '') + path,
      };
      request(base, options, (response) => {
        const chunks: Buffer[] = [];
        response.on('data', (chunk: Buffer) => chunks.push(chunk)).on('error', fail);
        response.on('end', () => {
          const isJson = response.headers['content-type']?.includes('json');
          try {
            const answer: unknown = isJson ? JSON.parse(Buffer.concat(chunks).toString()) : undefined;
            resolve({ status: response.statusCode ?? 0, body: answer });
          } catch (error) {
            fail(error);
          }
        });
      })
        .on('error', fail)
        .end(body === undefined ? undefined : JSON.stringify(body));
    });
}
