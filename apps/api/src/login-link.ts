import { renderUnicodeCompact } from 'uqr';

/** The token is in the fragment, which a browser sends to no server, so it is in no proxy's log. */
export function loginLink(origin: string, token: string): string {
  return `${origin}/#token=${encodeURIComponent(token)}`;
}

export function printPublicLink(origin: string, token: string): void {
  const link = loginLink(origin, token);
  process.stdout.write(`From anywhere: ${link}\n${renderUnicodeCompact(link, { border: 2 })}\n`);
}
