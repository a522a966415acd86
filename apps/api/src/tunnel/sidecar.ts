import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';

const quickTunnelSchema = z.object({ hostname: z.string().regex(/^[a-z\d-]+\.trycloudflare\.com$/) });

const ASK_LIMIT_MS = 1000;
const FIRST_PAUSE_MS = 1000;
const PAUSE_MS = 30_000;

/**
 * Follows the quick tunnel of a cloudflared in another container, which may start late, never, or again under a
 * new name. The function that it returns asks at once, though at most once a second.
 */
export function followSidecar(
  metricsUrl: string,
  onAddress: (origin: string) => void,
  signal: AbortSignal,
): () => Promise<void> {
  let known: string | undefined;
  let newest = { at: 0, answered: Promise.resolve() };

  async function ask(): Promise<void> {
    const answer: unknown = await fetch(`${metricsUrl}/quicktunnel`, {
      signal: AbortSignal.timeout(ASK_LIMIT_MS),
    })
      .then((response) => response.json())
      .catch(() => undefined);
    const hostname = quickTunnelSchema.safeParse(answer).data?.hostname;
    if (!hostname || hostname === known) return;
    known = hostname;
    onAddress(`https://${hostname}`);
  }

  function refresh(): Promise<void> {
    if (Date.now() - newest.at >= ASK_LIMIT_MS) newest = { at: Date.now(), answered: ask() };
    return newest.answered;
  }

  async function follow(): Promise<void> {
    for (let pause = FIRST_PAUSE_MS; !signal.aborted; pause = Math.min(pause * 2, PAUSE_MS)) {
      await refresh();
      await sleep(pause, undefined, { signal }).catch(() => undefined);
    }
  }

  void follow();
  return refresh;
}
