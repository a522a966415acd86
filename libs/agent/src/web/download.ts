import { MIMEType } from 'node:util';
import { decodeBuffer } from 'encoding-sniffer';
import { messageOf } from '@lemming/base/refusal.js';
import type { Endpoint } from '../model/chat.js';

const LARGEST_PAGE = 3 * 1024 * 1024;

export interface WebAccess {
  readonly gateway: Endpoint;
  readonly signal: AbortSignal;
}

export interface Download {
  readonly status: number;
  /** Such as `text/html`. */
  readonly type: string;
  readonly text: string;
}

/** Gets the start of a page through the gateway, which decides what may be reached. */
export async function download({ gateway, signal }: WebAccess, url: string): Promise<Download> {
  try {
    const response = await fetch(`${gateway.url}/web?${new URLSearchParams({ url }).toString()}`, {
      headers: { authorization: `Bearer ${gateway.key}` },
      redirect: 'error',
      signal: AbortSignal.any([signal, AbortSignal.timeout(45_000)]),
    });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of (response.body ?? []) as AsyncIterable<Uint8Array>) {
      chunks.push(chunk);
      if ((size += chunk.length) > LARGEST_PAGE) break;
    }
    const { essence, params } = new MIMEType(response.headers.get('content-type') ?? 'text/html');
    const text = decodeBuffer(Buffer.concat(chunks), {
      transportLayerEncodingLabel: params.get('charset') ?? undefined,
      defaultEncoding: 'UTF-8',
    });
    return { status: response.status, type: essence, text };
  } catch (cause) {
    throw new Error(`Could not get ${url}: ${messageOf(cause)}.`, { cause });
  }
}
